// `node:module`: the `Module` of the CommonJS loader, with the members that loading does not need.

import { op_file_path, op_module_set_exports } from "ext:ops";
import { invalidArgValue, lacking } from "../base/errors.ts";
import { find, makeRequire, Module, moduleAt, readGlobalPaths } from "../loader/commonjs.ts";
import { builtinExports, modulesByUrl } from "../loader/esm.ts";
import { builtinNames, builtinUrl, hasBuiltinScheme } from "../loader/registry.ts";
import defer * as process from "./process.ts";

function createRequire(filename: string | URL): NodeJS.Require {
  let path = filename;
  if (typeof path !== "string" || path[0] !== "/") {
    try {
      path = op_file_path(`${filename}`);
    } catch {
      throw invalidArgValue(
        "filename",
        filename,
        "must be a file URL object, file URL string, or absolute path string",
      );
    }
  }
  return makeRequire(moduleAt(path.endsWith("/") ? `${path}noop.js` : path));
}

function syncBuiltinESMExports(): void {
  for (const [url, module] of modulesByUrl) {
    if (!hasBuiltinScheme(url)) continue;
    const current = builtinExports(url) as Record<string, unknown>;
    const values = Object.fromEntries(Object.keys(module.evaluate!()).map((name) => [name, current[name]]));
    module.evaluate = () => values;
    op_module_set_exports(module.id, values);
  }
}

const wrapper = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];
const compileCacheStatus = Object.freeze({ FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

export default Object.assign(Module, {
  Module,
  builtinModules: Object.freeze(builtinNames().sort()),
  createRequire,
  isBuiltin: (name: unknown) => typeof name === "string" && builtinUrl(name) !== undefined,
  syncBuiltinESMExports,
  wrapper,
  wrap: (code: string) => wrapper[0] + code + wrapper[1],
  runMain: (path = process.default.argv[1]) => void Module._load(path, null, true),
  _pathCache: Object.create(null),
  _initPaths: () => void (Module.globalPaths = readGlobalPaths()),
  _findPath(request: string, paths: string[] | null): string | false {
    let found = request[0] === "/" ? find(request, "/", null) : null;
    for (const path of paths ?? []) found ??= find(request, path, [path]);
    return found ?? false;
  },
  constants: Object.freeze({ compileCacheStatus }),
  // Tools call these as they start, and carry on without a cache.
  enableCompileCache: () => ({ status: compileCacheStatus.FAILED, message: "Weft keeps no compile cache on disk" }),
  getCompileCacheDir: () => undefined,
  flushCompileCache: () => {},
  ...lacking("module", "findPackageJSON", "register", "registerHooks", "stripTypeScriptTypes"),
});
