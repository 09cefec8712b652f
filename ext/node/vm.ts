// `node:vm`.
//
// Departures from Node: the options in `LACKING` fail by name, `cachedData` is always rejected, and
// `import()` always uses the program's own loader.

import { op_is_proxy, op_vm_compile, op_vm_context } from "ext:ops";
import { invalidArgType, invalidArgValue, lacking, notSupported } from "../base/errors.ts";
import { validateArray, validateBoolean, validateInteger, validateObject, validateString } from "../base/validate.ts";
import defer * as errors from "../loader/errors.ts";

type Options = Record<string, any>;
type Origin = [filename: string, offsets: [line: number, column: number]];

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
});

const LACKING = ["timeout", "breakOnSigint", "microtaskMode"];
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

const mainGlobal = globalThis;
/** The global object of each contextified object. */
const globals = new WeakMap<object, object>();

function checkOptions(options: Options): void {
  validateObject(options, "options");
  if (options.timeout !== undefined) validateInteger(options.timeout, "options.timeout", 1, 2 ** 32 - 1);
  for (const name of ["displayErrors", "breakOnSigint"]) {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
  }
  const name = LACKING.find((option) => options[option]);
  if (name !== undefined) throw notSupported(`The ${name} option of node:vm`);
}

function originOf(options: Options, defaultName: string): Origin {
  validateObject(options, "options");
  const { filename = defaultName, lineOffset = 0, columnOffset = 0 } = options;
  validateString(filename, "options.filename");
  validateInteger(lineOffset, "options.lineOffset", -(2 ** 31), 2 ** 31 - 1);
  validateInteger(columnOffset, "options.columnOffset", -(2 ** 31), 2 ** 31 - 1);
  return [filename, [lineOffset, columnOffset]];
}

function compile(global: object, code: string, origin: Origin, parameters: string[] | false, extensions: object[]) {
  try {
    return op_vm_compile(global, code, ...origin, parameters, extensions);
  } catch (error) {
    throw errors.locate(error);
  }
}

function isContext(object: unknown): boolean {
  if (typeof object !== "object" || object === null) throw invalidArgType("object", "Object", object);
  return globals.has(object);
}

function globalOf(context: object, name = "contextifiedObject"): object {
  if (!isContext(context)) throw invalidArgType(name, "vm.Context", context);
  return globals.get(context)!;
}

function createContext(sandbox: object | symbol = {}, options: Options = {}): object {
  const object = sandbox === constants.DONT_CONTEXTIFY ? undefined : (sandbox as object);
  if (object !== undefined && isContext(object)) return object;
  checkOptions(options);
  const { codeGeneration = {} } = options;
  validateObject(codeGeneration, "options.codeGeneration");
  const { strings = true, wasm = true } = codeGeneration as Options;
  validateBoolean(strings, "options.codeGeneration.strings");
  validateBoolean(wasm, "options.codeGeneration.wasm");
  if (!wasm) throw notSupported("The codeGeneration.wasm option of node:vm");
  const global = op_vm_context(object, strings);
  globals.set(object ?? global, global);
  return object ?? global;
}

const named = (options: Options | string = {}): Options =>
  typeof options === "string" ? { filename: options } : options;

class Script {
  readonly #code: string;
  readonly #origin: Origin;
  cachedDataRejected: boolean | undefined;

  constructor(code: string, options?: Options | string) {
    this.#code = `${code}`;
    this.#origin = originOf(named(options), "evalmachine.<anonymous>");
    if (named(options).cachedData !== undefined) this.cachedDataRejected = true;
    compile(mainGlobal, this.#code, this.#origin, false, []);
  }

  #run(global: object, options: Options = {}): unknown {
    checkOptions(options);
    return op_vm_compile(global, this.#code, ...this.#origin, true, []);
  }

  runInThisContext(options?: Options): unknown {
    return this.#run(mainGlobal, options);
  }

  runInContext(context: object, options?: Options): unknown {
    return this.#run(globalOf(context), options);
  }

  runInNewContext(sandbox?: object, options?: Options): unknown {
    return this.runInContext(createContext(sandbox, { codeGeneration: options?.contextCodeGeneration }), options);
  }

  createCachedData(): never {
    throw notSupported("vm.Script's createCachedData()");
  }
}

function compileFunction(code: string, params: string[] = [], options: Options = {}): unknown {
  validateString(code, "code");
  validateArray(params, "params");
  const parameters = Array.from(params, (name, index) => {
    validateString(name, `params[${index}]`);
    // V8 refuses any other name without saying why.
    if (!IDENTIFIER.test(name)) throw invalidArgValue(`params[${index}]`, name, "must be an identifier");
    return name;
  });
  const origin = originOf(options, "");
  const { parsingContext, contextExtensions = [] } = options;
  validateArray(contextExtensions, "options.contextExtensions");
  const extensions = Array.from(contextExtensions, (extension, index) => {
    validateObject(extension, `options.contextExtensions[${index}]`);
    // V8 aborts on a proxy here, but not on an object that inherits from one.
    return op_is_proxy(extension) ? Object.create(extension) : extension;
  });
  const global = parsingContext === undefined ? mainGlobal : globalOf(parsingContext, "options.parsingContext");
  return compile(global, code, origin, parameters, extensions);
}

export default {
  Script,
  compileFunction,
  constants,
  createContext,
  createScript: (code: string, options?: Options | string) => new Script(code, options),
  isContext,
  runInContext: (code: string, context: object, options?: Options | string) =>
    new Script(code, options).runInContext(context, named(options)),
  runInNewContext: (code: string, sandbox?: object, options?: Options | string) =>
    new Script(code, options).runInNewContext(sandbox, named(options)),
  runInThisContext: (code: string, options?: Options | string) =>
    new Script(code, options).runInThisContext(named(options)),
  ...lacking("vm", "measureMemory"),
};
