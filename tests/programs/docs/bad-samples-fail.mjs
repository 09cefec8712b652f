// The runner of the docs' samples notices one that throws or misstates its output.
import assert from "node:assert/strict";
import { runSamples } from "./fixtures/samples.mjs";

const block = (language, code) => `Text.\n\n\`\`\`${language}\n${code}\n\`\`\`\n`;
const library = block("ts", "// lib/two.ts\nexport const two: number = 2;");
const printing = (stated) => block("js", `import { two } from "./lib/two.ts";\nconsole.log(two); // ${stated}`);

assert.equal(runSamples(block("rust", "fn main() {}") + library + printing(2)), 1);
assert.throws(() => runSamples(library + printing(3)), /line-9.mjs printed\n2\nand not\n3/);
assert.throws(() => runSamples(block("js", "missing();")), /missing is not defined/);
console.log("ok");
