// CommonJS. Packages replace the underscored members of `Module`, so every load goes through them.

import { op_env_get, op_file_url, op_read_source, op_resolve_require } from "ext:ops";
import { invalidArgValue, notSupported } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { validateString } from "../base/validate.ts";
import { flags } from "../event_loop/flags.ts";
import { compileCommonJs, declaredFormat, dirname, parseJson, readCode, type Format, type Wrapper } from "./format.ts";
import { checkMayRun, thisProgram } from "./program.ts";
import { builtinUrl, hasBuiltinScheme, loadBuiltin } from "./registry.ts";
import defer * as errors from "./errors.ts";
import defer * as interop from "./require_esm.ts";
import defer * as process from "../node/process.ts";

export interface Module {
  id: string;
  path: string;
  exports: any;
  filename: string | null;
  loaded: boolean;
  children: Module[];
  paths?: string[];
  parent?: Module | null;
  load(filename: string): void;
  require(id: string): any;
  _compile(code: string, filename: string, format?: Format): unknown;
}

type Parent = Partial<Module> | null | undefined;
type ResolveOptions = { paths?: string[] };

/** What was read, and perhaps compiled, to learn a file's format or exports before it is run. */
export const prepared = new Map<string, { code: string; wrapper?: Wrapper }>();

/** What each request led to, by directory. It holds while that module is in `Module._cache`. */
const resolved = new Map<string, string>();

let main: Module | undefined;

const isRelative = (request: string): boolean =>
  request === "." || request === ".." || request.startsWith("./") || request.startsWith("../");

// Not a class: packages call it on objects of their own, and copy its enumerable members.
function construct(this: Module, id = "", parent?: Module | null): void {
  this.id = id;
  this.path = dirname(id);
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  Object.defineProperty(this, "parent", { value: parent, writable: true, configurable: true });
  parent?.children?.push(this);
}

export function loadCode(module: Module, filename: string): void {
  const format = declaredFormat(filename);
  module._compile(prepared.get(filename)?.code ?? readCode(filename), filename, format);
}

const statics = {
  _cache: Object.create(null) as Record<string, Module | undefined>,

  _extensions: Object.assign(Object.create(null), {
    ".js": loadCode,
    ".json"(module: Module, filename: string) {
      module.exports = parseJson(op_read_source(filename, false), filename);
    },
    ".node"(_module: Module, filename: string) {
      throw notSupported(`The native addon ${filename}`);
    },
  }) as Record<string, (module: Module, filename: string) => void>,

  _nodeModulePaths(from: string): string[] {
    const paths = [];
    for (let directory = from[0] === "/" ? from : `${process.default.cwd()}/${from}`; directory.length > 1;) {
      if (!directory.endsWith("/") && !directory.endsWith("/node_modules")) paths.push(`${directory}/node_modules`);
      directory = dirname(directory);
    }
    paths.push("/node_modules");
    return paths;
  },

  _resolveLookupPaths(request: string, parent: Parent): string[] | null {
    if (builtinUrl(request) !== undefined) return null;
    if (isRelative(request)) return [directoryOf(parent)];
    return [...(parent?.paths ?? []), ...globalPaths()];
  },

  _resolveFilename(request: string, parent?: Parent, _isMain?: boolean, options?: ResolveOptions): string {
    if (builtinUrl(request) !== undefined) return request;
    let filename;
    if (options?.paths === undefined) {
      filename = find(
        request,
        directoryOf(parent),
        request[0] === "/" ? [] : Module._resolveLookupPaths(request, parent),
      );
    } else if (Array.isArray(options.paths)) {
      for (const path of options.paths) {
        validateString(path, "paths");
        filename ??= find(request, path, [...Module._nodeModulePaths(path), ...globalPaths()]);
      }
    } else {
      throw invalidArgValue("options.paths", options.paths);
    }
    if (!filename) throw errors.moduleNotFound(request, parent);
    return filename;
  },

  _load(request: string, parent?: Parent, isMain = false): any {
    if (hasBuiltinScheme(request)) return loadBuiltin(request);
    const key = `${parent?.path}\0${request}`;
    let filename = resolved.get(key);
    if (filename === undefined || Module._cache[filename] === undefined) {
      filename = Module._resolveFilename(request, parent, isMain);
      if (parent) resolved.set(key, filename);
    }
    const cached = Module._cache[filename];
    if (cached !== undefined) {
      if (parent?.children?.includes(cached) === false) parent.children.push(cached);
      return cached.exports;
    }
    const builtin = filename[0] === "/" ? undefined : builtinUrl(filename);
    return builtin === undefined ? loadFile(filename, parent, isMain).exports : loadBuiltin(builtin);
  },
};

export const Module = Object.assign(construct as unknown as new (id?: string, parent?: Parent) => Module, statics) as {
  new (id?: string, parent?: Parent): Module;
  prototype: Module;
  globalPaths: string[];
} & typeof statics;
Object.defineProperty(Module, "name", { value: "Module" });

const directoryOf = (parent: Parent): string => (parent?.filename ? dirname(parent.filename) : ".");
const globalPaths = (): string[] => Module.globalPaths;

export function readGlobalPaths(): string[] {
  const home = op_env_get("HOME");
  const paths = (op_env_get("NODE_PATH") ?? "").split(":").filter(Boolean);
  return home ? [...paths, `${home}/.node_modules`, `${home}/.node_libraries`] : paths;
}
defineLazy(Module, "globalPaths", readGlobalPaths);

export function find(request: string, directory: string, modules: string[] | null): string | null {
  return op_resolve_require(request, directory, modules ?? [], Object.keys(Module._extensions), flags.conditions);
}

/** Runs the file, whose real path is `filename`, as a new module. */
export function loadFile(filename: string, parent: Parent, isMain: boolean): Module {
  checkMayRun(filename);
  const module = new Module(filename, parent);
  if (isMain) {
    thisProgram.entry = filename;
    module.id = ".";
    main = process.default.mainModule = module as any;
  }
  Module._cache[filename] = module;
  let failed = true;
  // With no `catch`, an error is still reported at the place that threw it.
  try {
    module.load(filename);
    failed = false;
  } finally {
    if (failed) {
      delete Module._cache[filename];
      const index = parent?.children?.indexOf(module) ?? -1;
      if (index >= 0) parent!.children!.splice(index, 1);
    }
  }
  return module;
}

/** A module that has a place, from which to require others, but no code. */
export function moduleAt(filename: string, id = filename): Module {
  const module = new Module(id);
  module.filename = filename;
  module.path = dirname(filename);
  module.paths = Module._nodeModulePaths(module.path);
  return module;
}

export function makeRequire(module: Module): NodeJS.Require {
  const require = (id: string) => module.require(id);
  const resolve = (request: string, options?: ResolveOptions) => {
    validateString(request, "request");
    return Module._resolveFilename(request, module, false, options);
  };
  resolve.paths = (request: string) => {
    validateString(request, "request");
    return Module._resolveLookupPaths(request, module);
  };
  return Object.assign(require, { resolve, main, extensions: Module._extensions, cache: Module._cache }) as any;
}

/** The longest extension of the file that has a handler, such as `.test.js`. */
function handlerFor(filename: string): string {
  for (let dot = filename.lastIndexOf("/") + 1; (dot = filename.indexOf(".", dot + 1)) >= 0;) {
    if (Module._extensions[filename.slice(dot)] !== undefined) return filename.slice(dot);
  }
  return ".js";
}

Object.assign(Module.prototype, {
  load(this: Module, filename: string): void {
    this.filename = filename;
    this.paths = Module._nodeModulePaths(dirname(filename));
    Module._extensions[handlerFor(filename)](this, filename);
    this.loaded = true;
  },

  require(this: Module, id: string): any {
    validateString(id, "id");
    if (id === "") throw invalidArgValue("id", id, "must be a non-empty string");
    return Module._load(id, this, false);
  },

  _compile(this: Module, code: string, filename = "", format?: Format): unknown {
    validateString(code, "content");
    const ready = prepared.get(filename);
    prepared.delete(filename);
    if (format === "module") return interop.requireEsm(this, filename, code);
    const url = format === "commonjs" ? undefined : () => op_file_url(filename);
    const compiled = (ready?.code === code && ready.wrapper) || compileCommonJs(code, filename, url);
    if (typeof compiled !== "function") return interop.requireEsm(this, filename, compiled);
    return compiled.call(this.exports, this.exports, makeRequire(this), this, filename, dirname(filename));
  },
});
