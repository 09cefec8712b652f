import assert from "node:assert/strict";
import readline from "node:readline";
import { createInterface, Readline } from "node:readline/promises";
import { PassThrough } from "node:stream";

process.env.TERM = "xterm";

function start(options) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: "utf8" })];
  const rl = createInterface({ input, output, ...options });
  const lines = [];
  return { rl: rl.on("line", (line) => lines.push(line)), input, output, lines };
}

{
  const { rl, input, output, lines } = start();
  const answer = rl.question("Name? ");
  input.write("Ada\nmore\n");
  assert.equal(await answer, "Ada");
  assert.equal(output.read(), "Name? ");
  const controller = new AbortController();
  const dropped = rl.question("Age? ", { signal: controller.signal });
  controller.abort("bored");
  await assert.rejects(dropped, { name: "AbortError", cause: "bored" });
  rl.write("late\n");
  assert.deepEqual([lines, rl.getPrompt()], [["more", "late"], "> "]);
  rl.close();
  await assert.rejects(rl.question("Still there? "), { code: "ERR_USE_AFTER_CLOSE" });
}

const [UP, LEFT, HOME, DELETE] = ["\x1b[A", "\x1b[D", "\x1b[H", "\x1b[3~"];
for (const [typed, expected] of [
  [`ac${LEFT}b\r\n`, ["abc"]],
  [`🐕🐈${LEFT}\x7f\r`, ["🐈"]],
  [`xone${HOME}${DELETE}\x05 two\r`, ["one two"]],
  ["one two three\x17\x17four\r", ["one four"]],
  ["tail head\x1bb\x0b\x01\x19 \r", ["head tail "]],
  ["kept\x15\x1f\r", ["kept"]],
  [`apple\rberry\r${UP}${UP}\rb${UP}\r`, ["apple", "berry", "apple", "berry"]],
]) {
  for (const chunks of [[typed], [...Buffer.from(typed)].map((byte) => Buffer.of(byte))]) {
    const { input, lines } = start({ terminal: true, crlfDelay: Infinity });
    for (const chunk of chunks) input.emit("data", chunk);
    assert.deepEqual(lines, expected);
  }
}

{
  const completer = async (text) => [["status", "stash", "stop"].filter((word) => word.startsWith(text)), text];
  const { rl, input, output } = start({ terminal: true, completer });
  for (const [key, line] of [
    ["s", "s"],
    ["\t", "st"],
    ["\t", "st"],
    ["o", "sto"],
    ["\t", "stop"],
  ]) {
    input.write(key);
    await new Promise(setImmediate);
    assert.equal(rl.line, line);
  }
  assert.match(output.read(), /status\r\nstash\r\nstop/);
  const interrupted = rl.question("? ");
  input.write("\x03");
  await assert.rejects(interrupted, { name: "AbortError" });
}

{
  const { rl, output } = start({ terminal: true });
  output.columns = 10;
  rl.write("1234567丁x");
  assert.deepEqual(rl.getCursorPos(), { cols: 3, rows: 1 });
}

const screen = new PassThrough({ encoding: "utf8" });
readline.cursorTo(screen, 2, 3);
await new Readline(screen).clearLine(0).rollback().moveCursor(-1, 2).clearScreenDown().commit();
assert.equal(screen.read(), "\x1b[4;3H\x1b[1D\x1b[2B\x1b[0J");

console.log("ok");
