import assert from "node:assert/strict";
import fs from "node:fs";
import { matchesGlob, relative } from "node:path";
import { promisify } from "node:util";
import { makeTree, openFiles } from "./fixtures/tree.mjs";

const files = ["a.js", "b.ts", ".hidden/c.js", "src/d1.js", "src/d2.js", "src/lib/e.js", "node_modules/f.js"];
const cwd = makeTree(...files);
fs.symlinkSync("..", `${cwd}/src/up`);

for (const [pattern, expected, options] of [
  ["**/*.js", ["a.js", "node_modules/f.js", "src/d1.js", "src/d2.js", "src/lib/e.js"]],
  ["**/*.js", ["a.js", "src/d2.js"], { exclude: ["node_modules", "./src/lib/**", "**/d1.*"] }],
  ["**/[ef].js", ["src/lib/e.js"], { exclude: (name) => name === "node_modules" }],
  [
    ["*.{js,ts}", "a.*"],
    ["a.js", "b.ts"],
  ],
  [".*/*", [".hidden/c.js"]],
  ["src/d{2..9}.js", ["src/d2.js"]],
  ["src/!(d*|up)", ["src/lib"]],
  ["src/?[[:digit:]].js", ["src/d1.js", "src/d2.js"]],
  ["src/up/*.ts", ["src/up/b.ts"]],
  ["*/", ["node_modules", "src"]],
  [`${cwd}/*.ts`, [`${cwd}/b.ts`]],
  ["missing/**", []],
  ["**/e.js", ["src/lib/e.js"], { followSymlinks: true }],
]) {
  const args = [pattern, { cwd, ...options }];
  const all = [
    fs.globSync(...args),
    await promisify(fs.glob)(...args),
    await Array.fromAsync(fs.promises.glob(...args)),
  ];
  for (const found of all) assert.deepEqual(found.sort(), expected);
}
assert.ok(matchesGlob("src/d07.js", "src/d{01..12}.!(ts)") && !matchesGlob("a.ts", "*.!(ts)"));

const walked = await Array.fromAsync(await fs.promises.opendir(cwd, { recursive: true }));
const walkedFiles = walked.filter((entry) => entry.isFile());
assert.deepEqual(walkedFiles.map((entry) => relative(cwd, `${entry.parentPath}/${entry.name}`)).sort(), files.sort());

// Several batches, read by calls that overlap.
const names = Array.from({ length: 600 }, (_, i) => `${i}`.padStart(200, "0"));
const large = makeTree(...names);
const directory = fs.opendirSync(large);
assert.ok(openFiles().includes(large));
const reads = Promise.all([...names, null].map(() => directory.read()));
assert.throws(() => directory.readSync(), { code: "ERR_DIR_CONCURRENT_OPERATION" });
assert.deepEqual((await reads).map((entry) => entry?.name).sort(), [...names, undefined]);
await directory.close();
for await (const entry of fs.opendirSync(large)) if (entry.isFile()) break;
assert.ok(!openFiles().includes(large));

console.log("ok");
