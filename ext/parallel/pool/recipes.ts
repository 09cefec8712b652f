// How a function is described, so that a worker can find or rebuild it. `cook.ts` does that.

import { op_function_intern, op_function_site, op_module_namespace, op_task_extract } from "ext:ops";
import { invalidArgValue } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { Module } from "../../loader/commonjs.ts";
import { modulesByUrl } from "../../loader/esm.ts";
import { compiledSources, type CompiledSource } from "../../loader/format.ts";
import { thisProgram } from "../../loader/program.ts";

export type Recipe =
  /** One of the tasks in `jobs.ts`. */
  | { kind: "job"; key: string }
  | { kind: "import"; url: string; key: string }
  /** A function that calls any export of a module, by name. `hosted.rs` makes this. */
  | { kind: "exports"; path: string }
  /** Without a key, the module's exports are the function. */
  | { kind: "require"; filename: string; key?: string }
  /** `code` is the part of `source` that the function needs. */
  | { kind: "inline"; name: string; code: string; source: CompiledSource };

const { toString } = Function.prototype;

const intern = (recipe: Recipe): number => op_function_intern(JSON.stringify(recipe));

export const job = (key: string): number => intern({ kind: "job", key });

function keyOf(fn: unknown, exports: any): string | undefined {
  if (exports === null || (typeof exports !== "object" && typeof exports !== "function")) return undefined;
  // No getter runs: a module that re-exports through one has the function from another that does not.
  return Object.getOwnPropertyNames(exports).find((key) => {
    try {
      return Object.getOwnPropertyDescriptor(exports, key)!.value === fn;
    } catch {
      // The binding is not initialized yet.
      return false;
    }
  });
}

function exportIn(name: string, fn: unknown): Recipe | undefined {
  if (name === thisProgram.entry) return undefined;
  const module = modulesByUrl.get(name);
  const namespace = module !== undefined && module.evaluate === undefined ? op_module_namespace(module.id) : undefined;
  let key = keyOf(fn, namespace);
  if (key !== undefined) return { kind: "import", url: name, key };
  const exports = Module._cache[name]?.exports;
  key = keyOf(fn, exports);
  return exports === fn || key !== undefined ? { kind: "require", filename: name, key } : undefined;
}

/** A wrapped function, such as `memoize(f)`, is written in one module and exported by another. */
function findExport(fn: unknown, home: string): Recipe | undefined {
  for (const name of [home, ...modulesByUrl.keys(), ...Object.keys(Module._cache)]) {
    const recipe = exportIn(name, fn);
    if (recipe !== undefined) return recipe;
  }
  return undefined;
}

function inline(fn: unknown, name: string, line: number, column: number): Recipe {
  const text = toString.call(fn);
  if (name.startsWith("weft:") || /\{\s*\[native code\]\s*\}$/.test(text)) {
    throw invalidArgValue("fn", fn, "is bound or built in, so it has no source. Call it from a function of your own");
  }
  let source = compiledSources.get(name);
  // Made by `eval` or `new Function`: it stands alone.
  if (!source?.code.includes(text)) source = { code: `(${text})`, isModule: false };
  return { kind: "inline", name, code: op_task_extract(source.code, source.isModule, text, line, column), source };
}

const numbers = new WeakMap<object, number>();
/** An inline function captures nothing, so all closures from one place in the source are alike. */
const inlineBySite = new Map<number, Map<number, number>>();

/** The number by which the process knows `fn`. Throws if a worker could not have it. */
export function numberOf(fn: unknown, argument = "fn"): number {
  validateFunction(fn, argument);
  const known = numbers.get(fn);
  if (known !== undefined) return known;
  const [script, line, column] = op_function_site(fn, false) ?? [0, 0, 0];
  const site = line * 2 ** 30 + column;
  const alike = inlineBySite.get(script)?.get(site);
  if (alike !== undefined) return alike;

  const name = String(op_function_site(fn, true)?.[3] ?? "");
  const recipe = findExport(fn, name) ?? inline(fn, name, line, column);
  const number = intern(recipe);
  numbers.set(fn, number);
  if (recipe.kind === "inline") inlineBySite.set(script, (inlineBySite.get(script) ?? new Map()).set(site, number));
  return number;
}
