// `fetch`. Weft has no network client, so it fails by name.

import { notSupported } from "../base/errors.ts";

export function fetch(_input: unknown): Promise<never> {
  return Promise.reject(notSupported("fetch()"));
}
