// Turns a recipe back into its function, in a worker.

import { op_file_path, op_file_url, op_function_lookup, op_get_promise_details, op_module_namespace } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { makeRequire, Module, moduleAt } from "../../loader/commonjs.ts";
import { fromCompiled, load, resolve, run, type EsModule } from "../../loader/esm.ts";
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

/** What `read` makes of the module's exports, once it has run. */
function fromModule(module: EsModule, read: (exports: any) => Task): Task | Promise<Task> {
  const done = run(module);
  const task = () => read(op_module_namespace(module.id));
  return op_get_promise_details(done)[0] === FULFILLED ? task() : done.then(task);
}

const exportOf = (module: EsModule, key: string) => fromModule(module, (exports) => exports[key]);

/** The exports of a CommonJS module are known only once it has run, as members of its default export. */
function callByName(exports: any, name: string, args: unknown[] | null): unknown {
  const holder = name in exports || !Object.hasOwn(exports.default ?? {}, name) ? exports : exports.default;
  if (typeof holder[name] === "function") return holder[name](...(args ?? []));
  throw codedError(TypeError, "ERR_POOL_NO_EXPORT", `The pool's module exports no function ${JSON.stringify(name)}`);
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
  if (recipe.kind === "exports") {
    const url = op_file_url(recipe.path);
    return fromModule(load(resolve(url, url)), (exports) => (name, args) => callByName(exports, name, args));
  }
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
