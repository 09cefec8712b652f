// types/weft.d.ts declares the exports and the methods that the `weft:` modules have, and no others.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import ts from "typescript-js";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const text = read("types/weft.d.ts");
const modules = ts.createSourceFile("weft.d.ts", text, ts.ScriptTarget.Latest, true).statements;
assert.deepEqual(
  modules.map(({ name }) => name.text).sort(),
  read("ext/loader/registry.ts")
    .match(/weft:\w+(?=":)/g)
    .sort(),
);

const spell = (key) => (typeof key === "symbol" ? `[${key.description}]` : key);

for (const { name, body } of modules) {
  const { default: exports } = await import(name.text);
  const values = body.statements
    .flatMap((node) => (ts.isVariableStatement(node) ? node.declarationList.declarations : node))
    .filter((node) => ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node));
  assert.deepEqual(values.map((node) => node.name.text).sort(), Object.keys(exports).sort());

  for (const node of values.filter(ts.isClassDeclaration)) {
    const declared = new Set(["constructor", ...node.members.flatMap((member) => member.name?.getText() ?? [])]);
    assert.deepEqual(declared, new Set(Reflect.ownKeys(exports[node.name.text].prototype).map(spell)));
  }
}

console.log("ok");
