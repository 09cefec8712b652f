// What `import` can load besides ES module files: CommonJS, JSON, WebAssembly and `data:` URLs.

import { op_commonjs_exports, op_read_source, type ImportAttributes } from "ext:ops";
import { codedError } from "../base/errors.ts";
import { Module, moduleAt, prepared } from "./commonjs.ts";
import { fromCompiled, synthesize, type EsModule } from "./esm.ts";
import {
  compileCommonJs,
  compileModule,
  declaredFormat,
  extname,
  isTypeScript,
  parseJson,
  readCode,
} from "./format.ts";
import defer * as buffer from "../node/buffer/buffer.ts";
import defer * as fs from "../node/fs.ts";
import defer * as wasm from "./wasm.ts";

const CODE_EXTENSIONS = ["", ".js", ".cjs"];

/** The names that `code` exports, with those of the modules that it re-exports. */
function exportNames(path: string, code: string, seen = new Set([path])): string[] {
  const [names, reexports] = op_commonjs_exports(code);
  const reexported = reexports.flatMap((specifier) => {
    let target;
    try {
      target = Module._resolveFilename(specifier, moduleAt(path));
    } catch {
      // If the module does require it, that reports the error.
      return [];
    }
    if (target[0] !== "/" || seen.has(target) || [".json", ".node"].includes(extname(target))) return [];
    return exportNames(target, readCode(target), seen.add(target));
  });
  return names.concat(reexported);
}

function readExport(exports: any, name: string): unknown {
  try {
    return Object.hasOwn(exports, name) ? exports[name] : undefined;
  } catch {
    // A getter that throws must not fail the importers that do not use it.
    return undefined;
  }
}

function fromCommonJs(url: string, path: string, code: string): EsModule {
  const names = exportNames(path, code);
  const exportsOf = (exports: unknown) => ({
    ...Object.fromEntries(names.map((name) => [name, exports && readExport(exports, name)])),
    default: exports,
    "module.exports": exports,
  });
  return synthesize(url, exportsOf(undefined), () => exportsOf(Module._load(path)));
}

const fromJson = (url: string, value: unknown): EsModule =>
  Object.assign(synthesize(url, { default: value }), { type: "json" as const });

/** `require` and `import` get the same object from a JSON file. */
function fromJsonFile(url: string, path: string): EsModule {
  const isPlain = !/[?#]/.test(url);
  return fromJson(url, isPlain ? Module._load(path) : parseJson(op_read_source(path, false), path));
}

export function fromFile(url: string, path: string): EsModule {
  const extension = extname(path);
  if (extension === ".json") return fromJsonFile(url, path);
  if (extension === ".wasm") return wasm.fromWasm(url, fs.default.readFileSync(path));
  if (!CODE_EXTENSIONS.includes(extension) && !isTypeScript(path)) {
    throw codedError(TypeError, "ERR_UNKNOWN_FILE_EXTENSION", `Unknown file extension "${extension}" for ${path}`);
  }
  const code = readCode(path);
  if (Module._cache[path] === undefined) {
    const compiled = declaredFormat(path) === "commonjs" ? undefined : compileCommonJs(code, path, () => url);
    if (typeof compiled === "object") return fromCompiled(url, compiled);
    prepared.set(path, { code, wrapper: compiled });
  }
  return fromCommonJs(url, path, code);
}

/** The media type and the bytes of a `data:` URL. */
export function decodeDataUrl(url: string): [type: string, bytes: Buffer] {
  const parts = /^data:([^;,]*)([^,]*),([^#]*)/s.exec(url);
  if (parts === null) throw codedError(TypeError, "ERR_INVALID_URL", `Invalid URL ${url}: it has no comma`);
  const [, type, parameters, body] = parts;
  const binary = body.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return [type.trim().toLowerCase(), buffer.Buffer.from(binary, /; *base64$/i.test(parameters) ? "base64" : "latin1")];
}

export function fromUrl(url: string): EsModule {
  if (!url.startsWith("data:")) {
    const supported = "Only URLs with a scheme in: file, data, and node are supported by the default ESM loader";
    const message = `${supported}. Received protocol '${url.slice(0, url.indexOf(":") + 1)}'`;
    throw codedError(Error, "ERR_UNSUPPORTED_ESM_URL_SCHEME", message);
  }
  const [type, bytes] = decodeDataUrl(url);
  if (/^(text|application)\/javascript$/.test(type)) return fromCompiled(url, compileModule(bytes.toString(), url));
  if (type === "application/json") return fromJson(url, parseJson(bytes.toString(), url));
  if (type === "application/wasm") return wasm.fromWasm(url, bytes);
  throw codedError(RangeError, "ERR_UNKNOWN_MODULE_FORMAT", `Unknown module format: ${type} for URL ${url}`);
}

export function checkAttributes({ url, type }: EsModule, attributes: ImportAttributes = {}): void {
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "type" && value === "json") continue;
    const message = `Import attribute "${key}" with value "${value}" is not supported in ${url}`;
    throw codedError(TypeError, "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED", message);
  }
  if (attributes.type === type) return;
  throw type === undefined
    ? codedError(TypeError, "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", `Module "${url}" is not of type "json"`)
    : codedError(
        TypeError,
        "ERR_IMPORT_ATTRIBUTE_MISSING",
        `Module "${url}" needs an import attribute of "type: json"`,
      );
}
