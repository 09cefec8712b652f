// Starts a thread's program.

import { op_file_path, op_file_url } from "ext:ops";
import { supervisor } from "../event_loop/supervisor.ts";
import { flags } from "../event_loop/flags.ts";
import { find, loadCode, loadFile, Module, moduleAt, prepared } from "./commonjs.ts";
import { fromCompiled, importModule, load, modulesByUrl, resolve, run, type EsModule } from "./esm.ts";
import { compileCommonJs, compileModule, declaredFormat, extname, readCode } from "./format.ts";
import { thisProgram } from "./program.ts";
import defer * as errors from "./errors.ts";
import defer * as evaluation from "./eval.ts";
import defer * as sites from "./sites.ts";

export type Entry =
  | { kind: "file"; path: string }
  /** `type` is a Web Worker's option. Without it, the module's own format decides. */
  | { kind: "url"; url: string; type?: "classic" | "module" }
  /** `name` is what stack traces call the source. With `print`, its value is printed. */
  | { kind: "eval"; source: string; name: string; print?: boolean };

let unsettled = false;
let entryModule: EsModule | undefined;

/** Runs `start` in a microtask, as part of the program's top level. */
async function asTopLevel(start: () => Promise<void> | undefined): Promise<void> {
  unsettled = true;
  try {
    await undefined;
    await start();
    unsettled = false;
  } catch (error) {
    unsettled = false;
    supervisor.uncaught(error, "unhandledRejection");
  }
}

/** Runs the file if it is CommonJS. Otherwise returns its ES module. `suffix` ends its URL. */
function startFile(request: string, suffix = "", format?: "module"): EsModule | undefined {
  const path = find(request[0] === "/" ? request : `./${request}`, ".", null);
  if (path === null) throw errors.moduleNotFound(op_file_path(op_file_url(request)));
  const declared = format ?? declaredFormat(path);
  // With a hook for the extension, the text of the file may not be JavaScript yet.
  const isCode = (Module._extensions[extname(path)] ?? Module._extensions[".js"]) === loadCode;
  if (declared === "module" || (declared === undefined && isCode)) {
    const url = op_file_url(path) + suffix;
    if (modulesByUrl.has(url)) return load(url);
    const code = readCode(path);
    const compiled = declared === "module" ? compileModule(code, url) : compileCommonJs(code, path, () => url);
    if (typeof compiled !== "function") return modulesByUrl.set(url, fromCompiled(url, compiled)).get(url);
    prepared.set(path, { code, wrapper: compiled });
  }
  if (Module._cache[path] === undefined) loadFile(path, null, true);
  return undefined;
}

function startUrl(url: string, type?: "classic" | "module"): EsModule | undefined {
  if (!url.startsWith("file:")) return load(resolve(url, url));
  const [bare] = url.split("#")[0].split("?");
  return startFile(op_file_path(url), url.slice(bare.length), type === "module" ? type : undefined);
}

/** Runs the entry, unless it is an ES module, which it returns. */
function start(entry: Entry): EsModule | undefined {
  if (entry.kind === "eval") return evaluation.startEval(entry.source, entry.name, entry.print);
  return entry.kind === "file" ? startFile(entry.path) : startUrl(entry.url, entry.type);
}

function runMain(module: EsModule | undefined): Promise<void> | undefined {
  if (module === undefined) return undefined;
  module.isMain = true;
  thisProgram.entry = module.url;
  return run((entryModule = module));
}

export function runEntry(entry: Entry): void {
  if (flags.require.length > 0) {
    const preloader = moduleAt(op_file_path(op_file_url("[preload]")), "internal/preload");
    for (const request of flags.require) preloader.require(request);
  }
  if (flags.import.length > 0) {
    void asTopLevel(async () => {
      for (const specifier of flags.import) await importModule(specifier, "[preload]");
      await runMain(start(entry));
    });
    return;
  }
  const module = start(entry);
  if (module !== undefined) void asTopLevel(() => runMain(module));
}

/** If the entry is still in a top-level await, the text of the warning that says where. */
export function unsettledAwait(): string | undefined {
  return unsettled ? sites.describeStalledAwait(entryModule?.id) : undefined;
}
