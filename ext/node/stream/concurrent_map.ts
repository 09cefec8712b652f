// The engine of `map` and of the operators built on it: several calls at once, results in order.

import { abortedBy } from "../../base/errors.ts";
import { Queue } from "../../base/queue.ts";
import { AbortController, addAbortListener } from "../../web/abort.ts";
import { isThenable } from "./status.ts";
import { Wakeup } from "./wakeup.ts";

export type Mapper = (chunk: any, context: { signal: AbortSignal }) => any;

/** The result of a call that yields nothing. */
export const SKIP = Symbol("skip");

export interface Limits {
  /** Calls that may be under way. */
  concurrency: number;
  /** Results that may be held, with those under way. */
  capacity: number;
  signal: AbortSignal | undefined;
}

interface Call {
  state: "running" | "returned" | "threw";
  value: unknown;
}

export async function* concurrentMap(source: AsyncIterable<unknown>, mapper: Mapper, limits: Limits) {
  const { concurrency, capacity, signal } = limits;
  const calls = new Queue<Call>();
  const [producer, consumer] = [new Wakeup(), new Wakeup()];
  const controller = new AbortController();
  const context = { signal: controller.signal as unknown as AbortSignal };
  let running = 0;
  let exhausted = false;
  let stopped = false;

  function start(chunk: unknown): void {
    const value = mapper(chunk, context);
    if (value === SKIP) return;
    if (!isThenable(value)) return calls.push({ state: "returned", value });
    const call: Call = { state: "running", value: undefined };
    const settle = (state: Call["state"]) => (result: unknown) => {
      call.state = state;
      call.value = result;
      stopped ||= state === "threw";
      running--;
      consumer.wake();
      producer.wake();
    };
    running++;
    calls.push(call);
    Promise.resolve(value).then(settle("returned"), settle("threw"));
  }

  async function produce(): Promise<void> {
    const cancelled = () => stopped || signal?.aborted;
    try {
      for await (const chunk of source) {
        if (cancelled()) return;
        start(chunk);
        consumer.wake();
        while ((running >= concurrency || calls.size >= capacity) && !cancelled()) await producer.wait();
        if (cancelled()) return;
      }
    } catch (error) {
      calls.push({ state: "threw", value: error });
    } finally {
      exhausted = true;
      consumer.wake();
    }
  }

  const stop = () => {
    stopped = true;
    controller.abort(signal?.reason);
    producer.wake();
    consumer.wake();
  };
  const abortListener = signal && addAbortListener(signal, stop);
  void produce();
  try {
    for (;;) {
      if (signal?.aborted) throw abortedBy(signal);
      if (calls.size === 0 && exhausted) return;
      const call = calls.size > 0 ? calls.first() : undefined;
      if (call === undefined || call.state === "running") {
        await consumer.wait();
        continue;
      }
      if (call.state === "threw") throw call.value;
      if (call.value !== SKIP) yield call.value;
      calls.shift();
      producer.wake();
    }
  } finally {
    abortListener?.[Symbol.dispose]();
    if (!exhausted || running > 0) stop();
  }
}
