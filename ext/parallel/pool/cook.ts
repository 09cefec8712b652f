// Turns a recipe back into its function, in a worker.

import { op_file_path, op_file_url, op_function_lookup, op_get_promise_details, op_module_namespace } from "ext:ops";
import { makeRequire, Module, moduleAt } from "../../loader/commonjs.ts";
import { fromCompiled, load, run, type EsModule } from "../../loader/esm.ts";
import {
  compileCommonJs,
  compiledSources,
  compileModule,
  dirname,
  isTypeScript,
  readCode,
} from "../../loader/format.ts";
import type { Recipe } from "./recipes.ts";
import defer * as jobs from "./jobs.ts";

export type Task = (...args: any[]) => unknown;

const FULFILLED = 1;

/** By number. A promise stands for one whose module is in a top-level await, or has failed. */
const cooked = new Map<number, Task | Promise<Task>>();

function exportOf(module: EsModule, key: string): Task | Promise<Task> {
  const done = run(module);
  const read = () => op_module_namespace(module.id)[key] as Task;
  return op_get_promise_details(done)[0] === FULFILLED ? read() : done.then(read);
}

function rebuild({ name, code, source }: Recipe & { kind: "inline" }): Task | Promise<Task> {
  const path = name.startsWith("data:")
    ? ""
    : op_file_path(name.startsWith("file:") ? name : op_file_url(name || "[task]"));
  // Transpiling again has this thread's stack traces show the lines of the TypeScript.
  if (isTypeScript(path)) readCode(path);
  const compiled = source.isModule ? compileModule(code, name) : compileCommonJs(code, name);
  // A function inside this one may become a task too, and is then cut from the whole.
  compiledSources.set(name, source);
  if (typeof compiled !== "function") return exportOf(fromCompiled(name, compiled), "default");
  const module = moduleAt(path);
  return compiled(module.exports, makeRequire(module), module, path, dirname(path)) as Task;
}

function cook(recipe: Recipe): Task | Promise<Task> {
  if (recipe.kind === "job") return jobs.jobs[recipe.key];
  if (recipe.kind === "import") return exportOf(load(recipe.url), recipe.key);
  if (recipe.kind === "inline") return rebuild(recipe);
  const exports = Module._load(recipe.filename);
  return recipe.key === undefined ? exports : exports[recipe.key];
}

export function functionOf(number: number): Task | Promise<Task> {
  let found = cooked.get(number);
  if (found === undefined) {
    cooked.set(number, (found = cook(JSON.parse(op_function_lookup(number)))));
    if (typeof found !== "function")
      found.then(
        (task) => cooked.set(number, task),
        () => {},
      );
  }
  return found;
}
