// The loader's errors, kept apart so that only a thread that meets one loads them.

import { op_is_native_error, op_throw_site } from "ext:ops";
import { codedError } from "../base/errors.ts";
import type { Module } from "./commonjs.ts";
import { placeError, throwSite } from "./sites.ts";

export function unknownBuiltin(url: string): Error {
  return codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", `No such built-in module: ${url}`);
}

export function moduleNotFound(request: string, parent?: Partial<Module> | null): Error {
  const parents = new Set<Partial<Module>>();
  for (; parent && !parents.has(parent); parent = parent.parent) parents.add(parent);
  const requireStack = Array.from(parents, ({ filename, id }) => filename ?? id);
  const trail = requireStack.length > 0 ? ["\nRequire stack:", ...requireStack].join("\n- ") : "";
  return Object.assign(new Error(`Cannot find module '${request}'${trail}`), {
    code: "MODULE_NOT_FOUND",
    requireStack,
  });
}

export function invalidJson(cause: Error, path: string): Error {
  return new SyntaxError(`${path}: ${cause.message}`);
}

export function invalidPackageConfig(cause: Error, path: string): Error {
  return codedError(Error, "ERR_INVALID_PACKAGE_CONFIG", `Invalid package config ${path}: ${cause.message}`);
}

/** V8 leaves the place of a syntax error out of its stack, which is all that a worker's parent sees. */
export function locate(error: unknown): unknown {
  const site = op_is_native_error(error) && error.name === "SyntaxError" ? throwSite(error) : undefined;
  return site ? placeError(error as Error, site) : error;
}

/** For a source that is neither CommonJS nor an ES module: the error of the parse that got further. */
export function furthest(asCommonJs: unknown, asModule: unknown): unknown {
  const [first, second] = [op_throw_site(asCommonJs), op_throw_site(asModule)];
  return locate(
    first && second && (second.line - first.line || second.start - first.start) > 0 ? asModule : asCommonJs,
  );
}
