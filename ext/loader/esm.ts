// ES modules. A graph is read, compiled and linked synchronously; only its evaluation can wait.

import {
  op_file_path,
  op_file_url,
  op_module_evaluate,
  op_module_link,
  op_module_namespace,
  op_module_set_exports,
  op_module_synthesize,
  op_resolve_import,
  type ImportAttributes,
  type ModuleRequest,
} from "ext:ops";
import { notSupported } from "../base/errors.ts";
import { hooks } from "../base/hooks.ts";
import { flags } from "../event_loop/flags.ts";
import { compiledSources, compileModule, declaredFormat, dirname, readCode, type CompiledModule } from "./format.ts";
import { checkMayRun } from "./program.ts";
import { builtinUrl, hasBuiltinScheme, loadBuiltin } from "./registry.ts";
import defer * as foreign from "./foreign.ts";
import defer * as unsupported from "./unsupported.ts";

export interface EsModule {
  id: number;
  url: string;
  /** Emptied once they are linked. */
  requests: ModuleRequest[];
  /** The `type` attribute that an import of it must have. */
  type?: "json";
  /** For a module with no source: runs it, and returns its exports. */
  evaluate?: () => object;
  isMain?: boolean;
}

export type Edge = [from: number, specifier: string, to: number];

export const modulesByUrl = new Map<string, EsModule>();
export const modulesById: EsModule[] = [];

export function fromCompiled(url: string, [id, requests]: CompiledModule): EsModule {
  return (modulesById[id] = { id, url, requests });
}

/** A module whose exports have the keys of `shape`, and the values that `evaluate` returns. */
export function synthesize(url: string, shape: object, evaluate = () => shape): EsModule {
  const id = op_module_synthesize(url, shape);
  return (modulesById[id] = { id, url, requests: [], evaluate });
}

export function builtinExports(url: string): object {
  const exports = loadBuiltin(url);
  return { ...exports, default: exports };
}

export function resolve(specifier: string, parent: string, mustExist = true): string {
  return builtinUrl(specifier) ?? op_resolve_import(specifier, parent, flags.conditions, mustExist);
}

function create(url: string): EsModule {
  checkMayRun(url);
  if (hasBuiltinScheme(url)) return synthesize(url, builtinExports(url));
  if (!url.startsWith("file:")) return foreign.fromUrl(url);
  const path = op_file_path(url);
  if (declaredFormat(path) === "module") return fromCompiled(url, compileModule(readCode(path), url));
  return foreign.fromFile(url, path);
}

export function load(url: string, attributes?: ImportAttributes): EsModule {
  let module = modulesByUrl.get(url);
  if (module === undefined) modulesByUrl.set(url, (module = create(url)));
  if (attributes !== undefined || module.type !== undefined) foreign.checkAttributes(module, attributes);
  return module;
}

let bareProcess: EsModule | undefined;

/**
 * A `node:process` with no export but its default, if that is all that `importer` can see of it. The values of the
 * others would have to be made first, the standard streams among them.
 */
function defaultOnly(importer: EsModule, specifier: string): EsModule | undefined {
  const before = compiledSources
    .get(importer.url)
    ?.code.split(new RegExp(`["']${specifier}["']`))
    .slice(0, -1);
  if (!before?.length || !before.every((code) => /\bimport\s+[\w$]+\s+from\s*$/.test(code.slice(-80))))
    return undefined;
  return (bareProcess ??= synthesize("node:process", { default: loadBuiltin("node:process") }));
}

/** Loads and links all that `root` imports, and says whether any of it has a top-level await. */
export function link(root: EsModule): boolean {
  const graph = new Set([root]);
  const edges: Edge[] = [];
  for (const module of graph) {
    for (const [specifier, attributes, isSourcePhase] of module.requests) {
      if (isSourcePhase) throw notSupported(`import source (of '${specifier}' in ${module.url})`);
      const url = resolve(specifier, module.url);
      const target = (url === "node:process" && !attributes && defaultOnly(module, specifier)) || load(url, attributes);
      edges.push([module.id, specifier, target.id]);
      graph.add(target);
    }
  }
  let isAsync;
  try {
    isAsync = op_module_link(root.id, root.url, edges);
  } catch {
    isAsync = unsupported.linkWithStandIns(root, edges);
  }
  for (const module of graph) module.requests = [];
  return isAsync;
}

export function run(module: EsModule): Promise<void> {
  link(module);
  return op_module_evaluate(module.id);
}

/** `referrer` is the URL or the path of the importing script, or some other name for it. */
export async function importModule(
  specifier: string,
  referrer: unknown,
  attributes?: ImportAttributes,
  phase = "evaluation",
): Promise<unknown> {
  // The importer runs to its end first.
  await undefined;
  if (phase !== "evaluation") throw notSupported(`import.${phase}()`);
  const name = typeof referrer === "string" && referrer !== "" ? referrer : "[eval]";
  const parent = name.startsWith("file:") || name.startsWith("data:") ? name : op_file_url(name);
  const module = load(resolve(specifier, parent), attributes);
  await run(module);
  return op_module_namespace(module.id);
}

hooks.importDynamically = importModule;

hooks.evaluateSynthetic = (id: number) => op_module_set_exports(id, modulesById[id].evaluate!());

hooks.fillImportMeta = (id: number, meta: ImportMeta) => {
  const { url, isMain = false } = modulesById[id];
  if (url.startsWith("file:")) {
    const filename = op_file_path(url);
    Object.assign(meta, { dirname: dirname(filename), filename });
  }
  Object.assign(meta, { main: isMain, resolve: (specifier: string) => resolve(`${specifier}`, url, false), url });
};
