// Stand-ins for what Node has and Weft lacks. Packages import such things whether or not they use
// them, so importing succeeds, and the first use fails by name.

import { op_module_link } from "ext:ops";
import { notSupported } from "../base/errors.ts";
import { locate } from "./errors.ts";
import { builtinExports, modulesById, synthesize, type Edge, type EsModule } from "./esm.ts";
import { nodeMembers } from "./node_members.ts";

function functionStandIn(name: string, what: string): object {
  const standIn = function () {
    throw notSupported(what);
  };
  return Object.defineProperty(standIn, "name", { value: name });
}

/** Its string keys cannot be read. Symbols can, so that it can be inspected. */
function dataStandIn(what: string): object {
  const refuse = () => {
    throw notSupported(what);
  };
  return new Proxy({}, { get: (_, key) => (typeof key === "symbol" ? undefined : refuse()), ownKeys: refuse });
}

function standIns(url: string): Record<string, object> {
  const members = (nodeMembers[url]?.split(/\s+/) ?? []).map((member) => {
    const name = member.replace(".", "");
    const what = `${name} of ${url}`;
    return [name, name === member ? functionStandIn(name, what) : dataStandIn(what)];
  });
  return Object.fromEntries(members);
}

const modules = new Map<string, object>();

export function moduleStandIn(url: string): object {
  if (!modules.has(url)) modules.set(url, standIns(url));
  return modules.get(url)!;
}

const completed = new Map<string, EsModule>();

function complete(module: EsModule): EsModule {
  const { url } = module;
  if (nodeMembers[url] === undefined) return module;
  if (!completed.has(url)) completed.set(url, synthesize(url, { ...standIns(url), ...builtinExports(url) }));
  return completed.get(url)!;
}

/**
 * Links a graph that failed to link, in case it names a member that Weft lacks. Other graphs see
 * no such member, so that they can test for it.
 */
export function linkWithStandIns(root: EsModule, edges: Edge[]): boolean {
  try {
    return op_module_link(
      root.id,
      root.url,
      edges.map(([from, specifier, to]) => [from, specifier, complete(modulesById[to]).id]),
    );
  } catch (error) {
    throw locate(error);
  }
}
