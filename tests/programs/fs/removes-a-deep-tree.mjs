import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { makeTree } from "./fixtures/tree.mjs";

// No path could name the bottom, so the tree is grown at its top.
const root = makeTree();
const [tree, top, chain] = [`${root}/tree`, `${root}/top`, "a/".repeat(1000)];
fs.mkdirSync(tree);
for (let i = 0; i < 15; i++) {
  fs.mkdirSync(`${top}/${chain}`, { recursive: true });
  fs.renameSync(tree, `${top}/${chain}tree`);
  fs.renameSync(top, tree);
}

// Each level takes a descriptor. Where there are too few, that is an error, and `rm` has to clean up.
await fs.promises.rm(tree, { recursive: true }).catch((error) => {
  assert.equal(error.code, "EMFILE");
  execFileSync("rm", ["-rf", tree]);
});
assert.equal(fs.existsSync(tree), false);
console.log("ok");
