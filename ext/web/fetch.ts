// `fetch`. Programs often test for it, or capture it, without calling it, so it loads nothing until then.

import defer * as main from "./fetch/main.ts";

export function fetch(input: unknown, init: object | undefined = undefined): Promise<object> {
  return main.fetch(input, init);
}
