// The properties of `process` that describe the runtime and how it was started.

import { op_process } from "ext:ops";
import { thisThread } from "../../event_loop/thread.ts";
import type { Entry } from "../../loader/entry.ts";
import defer * as path from "../path/posix.ts";
import defer * as url from "../url/file_url.ts";

/** The release of Node whose behaviour Weft follows. */
const NODE = "26.0.0";

const [weft, v8, os, cpu, invokedAs] = op_process("build");

export const [pid, ppid] = op_process("ids");
export const argv0 = invokedAs;
export const execPath = op_process("execPath");
export const platform = os;
export const arch = { x86_64: "x64", aarch64: "arm64" }[cpu] ?? cpu;
export const version = `v${NODE}`;
export const versions = { node: NODE, v8, weft };
export const release = { name: "node" };

export const config = Object.freeze({
  target_defaults: Object.freeze({ default_configuration: "Release" }),
  variables: Object.freeze({
    host_arch: arch,
    target_arch: arch,
    v8_enable_i18n_support: Number("Intl" in globalThis),
  }),
});

export const features = {
  inspector: false,
  debug: false,
  uv: false,
  ipv6: false,
  tls: true,
  tls_alpn: true,
  tls_sni: true,
  cached_builtins: true,
  require_module: true,
  typescript: "transform",
};

function scriptOf(entry: Entry, cwd: string): string[] {
  if (entry.kind === "file") return [path.resolve(cwd, entry.path)];
  if (entry.kind === "url" && entry.url.startsWith("file:")) return [url.fileURLToPath(entry.url)];
  return thisThread.isMain ? [] : ["[worker eval]"];
}

export const argv = (entry: Entry, args: string[], cwd: string): string[] => [
  execPath,
  ...scriptOf(entry, cwd),
  ...args,
];
