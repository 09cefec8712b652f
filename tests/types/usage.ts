// Checked by tsc, and never run: what types/weft.d.ts must infer, and what it must refuse.

import { MessageChannel } from "node:worker_threads";
import { forRange, reduce, sort, sum } from "weft:parallel";
import { pool, transfer } from "weft:pool";
import { Channel, Condition, Mutex, select } from "weft:sync";

// An inline function takes the type of each parameter from its argument.
(await pool.run((text, times) => text.repeat(times), ["a", 2])) satisfies string;
await forRange(8, (start, end, cells, value) => cells.fill(value, start, end), [new Int32Array(8), 1]);
// @ts-expect-error: the argument is of another type.
await pool.run((count: number) => count, ["a"]);

const bytes = new Uint8Array(8);
(await pool.run((own) => transfer(own, [own.buffer]), [bytes], { transfer: [bytes.buffer] })) satisfies Uint8Array;
// @ts-expect-error: a view cannot be transferred.
await pool.run(() => {}, [], { transfer: [bytes] });

(await Array.fromAsync(pool.map([Promise.resolve(1)], async (item) => item + 1))) satisfies number[];
(await pool.stream(async () => ["a"]).next()).value satisfies string | void;
(await reduce(8, async (start, end) => end - start, Math.max)) satisfies number;

class Counter {
  count = 0;
  add(amount: number) {
    return (this.count += amount);
  }
}
await using counter = await pool.actor(Counter);
counter.add(1) satisfies Promise<number>;
// @ts-expect-error: an actor's fields stay on its thread.
void counter.count;

sort(new Uint8ClampedArray(8)) satisfies Uint8ClampedArray;
// @ts-expect-error: only `sort` takes big integers.
sum(new BigInt64Array(8));

using guard = new Mutex().lockSync({ timeout: 5 });
await new Condition().wait(guard, { signal: AbortSignal.abort() });

const channel = new Channel<string>(1);
await channel.send("a", { transfer: new Set([new MessageChannel().port1]) });
// @ts-expect-error: the channel carries strings.
channel.sendSync(1);
const selected = await select([channel]);
if (!selected.done) selected.value satisfies string;
