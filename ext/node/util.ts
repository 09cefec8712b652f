// node:util. Each part loads when one of its functions is first called.

import { lacking } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { validateObject } from "../base/validate.ts";
import { format, formatList } from "./util/format.ts";
import { callbackify, inherits, promisify } from "./util/functions.ts";
import { inspect } from "./util/inspect.ts";
import types from "./util/types.ts";
import defer * as args from "./util/parse_args.ts";
import defer * as deep from "./util/deep_equal.ts";
import defer * as diagnostics from "./util/diagnostics.ts";
import defer * as differences from "./util/diff.ts";
import defer * as dotenv from "./util/parse_env.ts";
import defer * as encoding from "../web/encoding.ts";
import defer * as mime from "./util/mime.ts";
import defer * as signals from "./util/abort.ts";
import defer * as styling from "./util/style_text.ts";
import defer * as transferable from "../web/abort_transfer.ts";
import defer * as system from "./util/system_errors.ts";
import defer * as terminal from "./util/terminal.ts";

const util = {
  callbackify,
  format,
  inherits,
  inspect,
  isArray: Array.isArray,
  promisify,
  types,
  _extend: (target: object, source: unknown) => (typeof source === "object" ? Object.assign(target, source) : target),
  formatWithOptions(options: unknown, ...values: unknown[]): string {
    if (!Array.isArray(options)) validateObject(options, "inspectOptions");
    return formatList(values, options as object);
  },
  isDeepStrictEqual: (a: unknown, b: unknown, skipPrototype?: boolean) =>
    deep.deepEqual(a, b, skipPrototype ? "strict-shape" : "strict"),
  isPartialDeepStrictEqual: (a: unknown, b: unknown) => deep.deepEqual(a, b, "partial"),
  ...lacking("util", "debounce", "setTraceSigInt", "throttle"),
  toUSVString: (value: unknown) => `${value}`.toWellFormed(),
};

/** Adds a function for each of `names` that calls that export of the module that `load` returns. */
function forward<Module>(load: () => Module, ...names: (keyof Module & string)[]): void {
  for (const name of names) {
    Object.assign(util, { [name]: (...values: unknown[]) => (load()[name] as Function)(...values) });
  }
}

forward(() => args, "parseArgs");
forward(() => diagnostics, "debug", "debuglog", "deprecate", "getCallSites", "markPromiseAsHandled");
forward(() => differences, "diff");
forward(() => dotenv, "parseEnv");
forward(() => signals, "aborted");
forward(() => styling, "styleText");
forward(() => system, "getSystemErrorMap", "getSystemErrorMessage", "getSystemErrorName");
forward(() => system, "convertProcessSignalToExitCode");
forward(() => terminal, "stripVTControlCharacters");
forward(() => transferable, "transferableAbortController", "transferableAbortSignal");
defineLazy(util, "MIMEParams", () => mime.MIMEParams);
defineLazy(util, "MIMEType", () => mime.MIMEType);
defineLazy(util, "TextDecoder", () => encoding.TextDecoder);
defineLazy(util, "TextEncoder", () => encoding.TextEncoder);

export default util;
