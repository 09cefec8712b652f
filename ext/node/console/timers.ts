// `console.time` and its companions.

import process from "../process.ts";

function duration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  const hours = Math.floor(ms / 3_600_000);
  const clock = new Date(Math.round(ms)).toISOString().slice(14, -1);
  return hours > 0 ? `${hours}:${clock} (h:mm:ss.mmm)` : `${clock.replace(/^0/, "")} (m:ss.mmm)`;
}

export class Timers {
  readonly #starts = new Map<string, bigint>();
  readonly #warn: (message: string) => void;
  readonly #log: (...args: unknown[]) => void;

  constructor(warn: (message: string) => void, log: (...args: unknown[]) => void) {
    this.#warn = warn;
    this.#log = log;
  }

  start(label: string): void {
    if (this.#starts.has(label)) this.#warn(`Label '${label}' already exists for console.time()`);
    else this.#starts.set(label, process.hrtime.bigint());
  }

  report(label: string, method: string, args: unknown[]): void {
    const start = this.#starts.get(label);
    if (start === undefined) this.#warn(`No such label '${label}' for console.${method}()`);
    else this.#log("%s: %s", label, duration(Number(process.hrtime.bigint() - start) / 1e6), ...args);
  }

  end(label: string): void {
    this.report(label, "timeEnd", []);
    this.#starts.delete(label);
  }
}
