import assert from "node:assert/strict";
import { MIMEType, parseArgs, parseEnv } from "node:util";

const options = {
  verbose: { type: "boolean", short: "v" },
  color: { type: "boolean", default: true },
  file: { type: "string", short: "f", multiple: true },
};
const parse = (...args) => parseArgs({ args, options, allowPositionals: true, allowNegative: true });
const { values, positionals } = parse("-vfa", "--file=b", "x", "--file", "c", "--no-color", "--", "-v");
assert.deepEqual({ ...values }, { verbose: true, file: ["a", "b", "c"], color: false });
assert.deepEqual(positionals, ["x", "-v"]);
assert.equal(parse().values.color, true);
assert.throws(() => parse("--other"), { code: "ERR_PARSE_ARGS_UNKNOWN_OPTION" });
assert.throws(() => parse("-f", "-v"), { code: "ERR_PARSE_ARGS_INVALID_OPTION_VALUE" });

const env = "# A=0\nexport A=1 # one\nB=\"x\\ny\"\nC='two\nlines'\nD=\n";
for (const text of [env, env.replaceAll("\n", "\r\n")]) {
  assert.deepEqual({ ...parseEnv(text) }, { A: "1", B: "x\ny", C: "two\nlines", D: "" });
}

const type = new MIMEType(' Text/HTML ; Charset="utf\\-8"; charset=other; note="a b"');
assert.equal(type.essence, "text/html");
assert.equal(String(type), 'text/html;charset=utf-8;note="a b"');
assert.throws(() => new MIMEType("text"), { code: "ERR_INVALID_MIME_SYNTAX" });

console.log("ok");
