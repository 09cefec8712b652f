// Installs the peers, and the packages that the programs use, outside the source tree.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const CACHE = resolve(process.env.WEFT_BENCH_CACHE || join(homedir(), ".cache/weft-bench"));

/** The peers are current. What supplies a payload is pinned, so that figures stay comparable. */
const PACKAGES = {
  node: "latest",
  deno: "latest",
  bun: "latest",
  piscina: "latest",
  acorn: "8.19.0",
  "@geo-maps/countries-land-10km": "0.6.0",
};

const installed = (path) => join(CACHE, "node_modules", path);

/** The executables themselves: a launcher script in front of one would count against its start-up. */
const PEERS = {
  node: { file: installed("node/bin/node"), options: [] },
  deno: { file: installed("deno/deno"), options: ["run", "--allow-all", "--no-lock"] },
  bun: { file: installed("bun/bin/bun.exe"), options: ["--no-install"] },
};

function install(update) {
  const wanted = Object.entries(PACKAGES).filter(([name]) => update || !existsSync(installed(name)));
  if (wanted.length === 0) return;
  const specifiers = wanted.map(([name, version]) => `${name}@${version}`);
  console.error(`Installing ${specifiers.join(", ")} in ${CACHE}`);
  mkdirSync(CACHE, { recursive: true });
  execFileSync("npm", ["install", "--prefix", CACHE, ...specifiers], { cwd: CACHE, stdio: ["ignore", 2, 2] });
}

/** For each of `names`, its `name`, `file`, `options` and `version`. */
export function findRuntimes(names, { weft, update }) {
  const built = fileURLToPath(new URL("../../target/release/weft", import.meta.url));
  const known = { weft: { file: resolve(weft ?? built), options: [] }, ...PEERS };
  const unknown = names.find((name) => !Object.hasOwn(known, name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${Object.keys(known).join(", ")}`);
  install(update);
  return names.map((name) => {
    const [version] = execFileSync(known[name].file, ["--version"], { encoding: "utf8" }).match(/\d+\.\d+\.\d+/);
    return { name, version, ...known[name] };
  });
}
