// A program that is given as text: `-e`, `-p`, standard input, or a worker's `eval` option.

import { op_file_path, op_file_url, op_run_script } from "ext:ops";
import { codedError } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { flags } from "../event_loop/flags.ts";
import { makeRequire, moduleAt } from "./commonjs.ts";
import { fromCompiled, type EsModule } from "./esm.ts";
import { compileCommonJs, compileModule } from "./format.ts";
import { builtinNames, loadBuiltin } from "./registry.ts";
import defer * as console from "../node/console/global.ts";
import defer * as process from "../node/process.ts";

function exposeBuiltins(): void {
  for (const name of builtinNames()) {
    if (name.includes("/") || name.includes(":") || name in globalThis) continue;
    defineLazy(globalThis, name, () => loadBuiltin(`node:${name}`), false);
  }
}

/** Runs `source` if it is a script. Otherwise returns its ES module. */
export function startEval(source: string, name: string, print = false): EsModule | undefined {
  if (source[0] === "\uFEFF") source = source.slice(1);
  const url = op_file_url(name);
  const detect = flags.inputType === "commonjs" ? undefined : () => url;
  const compiled = flags.inputType === "module" ? compileModule(source, url) : compileCommonJs(source, name, detect);
  exposeBuiltins();
  if (typeof compiled !== "function") {
    if (print) throw codedError(Error, "ERR_EVAL_ESM_CANNOT_PRINT", "--print cannot be used with ESM input");
    return fromCompiled(url, compiled);
  }
  const module = moduleAt(op_file_path(url), name);
  const { exports } = module;
  Object.assign(globalThis, { module, exports, require: makeRequire(module), __filename: name, __dirname: "." });
  const value = op_run_script(source, name);
  // A promise is shown as it stands when the program ends.
  if (print) process.default.once("exit", () => console.console.log(value));
  return undefined;
}
