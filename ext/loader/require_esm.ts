// `require` of an ES module. It runs at once, with no microtask in between.

import { op_file_url, op_get_promise_details, op_module_evaluate, op_module_link, op_module_namespace } from "ext:ops";
import { codedError } from "../base/errors.ts";
import type { Module } from "./commonjs.ts";
import { fromCompiled, link, modulesByUrl, type EsModule } from "./esm.ts";
import { compileModule, type CompiledModule } from "./format.ts";

const REJECTED = 2;

/** Compiled packages take `default` for the default export only if they see `__esModule`. */
const FLAGGED = 'export * from "module"; export { default } from "module"; export const __esModule = true;';

function evaluateNow(module: EsModule): Record<string, unknown> {
  const promise = op_module_evaluate(module.id);
  const [state, error] = op_get_promise_details(promise);
  if (state !== REJECTED) return op_module_namespace(module.id);
  promise.catch(() => {});
  throw error;
}

const flagged = new Map<EsModule, object>();

function withFlag(module: EsModule): object {
  if (!flagged.has(module)) {
    const facade = fromCompiled(module.url, compileModule(FLAGGED, module.url));
    op_module_link(facade.id, facade.url, [[facade.id, "module", module.id]]);
    flagged.set(module, evaluateNow(facade));
  }
  return flagged.get(module)!;
}

/** Sets the exports of `target` to those of the ES module in its file. */
export function requireEsm(target: Module, filename: string, source: string | CompiledModule): void {
  const url = op_file_url(filename);
  let module = modulesByUrl.get(url);
  if (module === undefined) {
    module = fromCompiled(url, typeof source === "string" ? compileModule(source, url) : source);
    modulesByUrl.set(url, module);
  }
  if (link(module)) {
    const advice = "require() cannot be used on an ESM graph with top-level await. Use import() instead.";
    const from = target.parent?.filename ? `\n  From ${target.parent.filename}` : "";
    throw codedError(Error, "ERR_REQUIRE_ASYNC_MODULE", `${advice}${from}\n  Requiring ${filename}`);
  }
  const namespace = evaluateNow(module);
  if ("module.exports" in namespace) target.exports = namespace["module.exports"];
  else target.exports = "default" in namespace && !("__esModule" in namespace) ? withFlag(module) : namespace;
}
