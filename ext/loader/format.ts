// What kind of module a file holds: by its extension, else by its package, else by its syntax.

import { op_compile_commonjs, op_module_compile, op_read_source, type ModuleRequest } from "ext:ops";
import defer * as errors from "./errors.ts";
import defer * as typescript from "./typescript.ts";

export type Format = "module" | "commonjs";
export type Wrapper = ReturnType<typeof op_compile_commonjs>;
export type CompiledModule = [id: number, requests: ModuleRequest[]];

export const dirname = (path: string): string => path.slice(0, path.lastIndexOf("/")) || (path[0] === "/" ? "/" : ".");

export function extname(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot) : "";
}

export function parseJson(text: string, path: string): any {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw errors.invalidJson(error as Error, path);
  }
}

/** By directory, the `type` in the nearest package.json. */
const packageTypes = new Map<string, Format | undefined>();

function packageType(directory: string): Format | undefined {
  if (packageTypes.has(directory) || directory.endsWith("/node_modules")) return packageTypes.get(directory);
  const path = `${directory}/package.json`;
  const text = op_read_source(path, true);
  let type;
  try {
    if (text !== null) type = JSON.parse(text)?.type;
  } catch (error) {
    throw errors.invalidPackageConfig(error as Error, path);
  }
  if (text === null && directory.length > 1) type = packageType(dirname(directory));
  if (type !== "module" && type !== "commonjs") type = undefined;
  packageTypes.set(directory, type);
  return type;
}

/** `undefined` if only the syntax can tell. */
export function declaredFormat(path: string): Format | undefined {
  const extension = extname(path);
  if (extension === ".mjs" || extension === ".mts") return "module";
  if (extension === ".cjs" || extension === ".cts") return "commonjs";
  return extension === ".js" || extension === ".ts" || extension === "" ? packageType(dirname(path)) : undefined;
}

export const isTypeScript = (path: string): boolean =>
  path.endsWith(".ts") || path.endsWith(".mts") || path.endsWith(".cts");

/** The file's text, as JavaScript. */
export function readCode(path: string): string {
  const text = op_read_source(path, false);
  return isTypeScript(path) ? typescript.transpile(text, path) : text;
}

export interface CompiledSource {
  code: string;
  isModule: boolean;
}

/** By script name, what was last compiled under it. V8 keeps these strings anyway. */
export const compiledSources = new Map<string, CompiledSource>();

function compileAsModule(code: string, url: string): CompiledModule {
  compiledSources.set(url, { code, isModule: true });
  return op_module_compile(code, url);
}

export function compileModule(code: string, url: string): CompiledModule {
  try {
    return compileAsModule(code, url);
  } catch (error) {
    throw errors.locate(error);
  }
}

/** Compiles `code` as CommonJS. Given its `url`, tries it as an ES module if that fails. */
export function compileCommonJs(code: string, filename: string): Wrapper;
export function compileCommonJs(
  code: string,
  filename: string,
  url: (() => string) | undefined,
): Wrapper | CompiledModule;
export function compileCommonJs(code: string, filename: string, url?: () => string): Wrapper | CompiledModule {
  compiledSources.set(filename, { code, isModule: false });
  try {
    return op_compile_commonjs(code, filename);
  } catch (asCommonJs) {
    if (url === undefined) throw errors.locate(asCommonJs);
    try {
      return compileAsModule(code, url());
    } catch (asModule) {
      throw errors.furthest(asCommonJs, asModule);
    }
  }
}
