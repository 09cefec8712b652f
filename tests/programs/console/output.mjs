import assert from "node:assert/strict";
import { Console } from "node:console";
import { Writable } from "node:stream";

let written = "";
const sink = (mark) =>
  new Writable({
    write(chunk, _encoding, done) {
      written += mark + chunk;
      done();
    },
  });
const custom = new Console(sink(""), sink("!"));

function check(action, expected) {
  written = "";
  action();
  assert.equal(written, expected);
}

check(() => custom.log("%s is", "it", 1, { a: "b" }), "it is 1 { a: 'b' }\n");
check(() => custom.assert(false, "no %d", 1), "!Assertion failed: no 1\n");
check(() => ["a", "a", "b"].forEach((label) => custom.count(label)), "a: 1\na: 2\nb: 1\n");
check(() => {
  custom.group("outer");
  custom.log("a\nb");
  custom.groupEnd();
  custom.log("c");
}, "outer\n  a\n  b\nc\n");
check(
  () => custom.table([{ 이름: 1 }, "x"]),
  `┌─────────┬──────┬────────┐
│ (index) │ 이름 │ Values │
├─────────┼──────┼────────┤
│ 0       │ 1    │        │
│ 1       │      │ 'x'    │
└─────────┴──────┴────────┘
`,
);

const broken = new Writable({ write: (_chunk, _encoding, done) => done(new Error("closed")) });
new Console(broken).log("lost");
await new Promise((resolve) => broken.on("close", resolve));

assert.ok(console instanceof Console);
console.log("ok");
