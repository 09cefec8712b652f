// Queuing strategies: how much a stream buffers before it applies backpressure.

import { codedError, invalidArgValue } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { defineInterface, dictionary, underlying } from "./idl.ts";

export interface Strategy {
  highWaterMark: number;
  /** Without it, each chunk counts as one. */
  size: ((chunk: any) => number) | undefined;
}

export const counting = (highWaterMark: number): Strategy => ({ highWaterMark, size: undefined });

// Each is named "size", after its key.
const { size: sizeInBytes } = { size: (chunk: ArrayBufferView): number => chunk.byteLength };
const { size: sizeOfOne } = { size: (): number => 1 };

/**
 * Reads a constructor's strategy argument. The function that it returns checks the high-water mark,
 * which the standard leaves until the other arguments have been read.
 */
export function readStrategy(argument: unknown, name: string): (defaultMark: number) => Strategy {
  const members = dictionary(argument, name);
  const given = members.highWaterMark;
  const mark = given === undefined ? undefined : +given;
  const { size } = members;
  if (size !== undefined) validateFunction(size, `${name}.size`);
  return (defaultMark) => {
    const highWaterMark = mark ?? defaultMark;
    if (!(highWaterMark >= 0)) throw invalidArgValue(`${name}.highWaterMark`, given, undefined, RangeError);
    return { highWaterMark, size: size && ((chunk) => +size(chunk)) };
  };
}

function requiredMark(init: unknown): number {
  const { highWaterMark } = underlying(init ?? null, "init");
  if (highWaterMark === undefined) throw codedError(TypeError, "ERR_MISSING_OPTION", "init.highWaterMark is required");
  return +highWaterMark;
}

export class ByteLengthQueuingStrategy {
  #highWaterMark: number;
  #size = sizeInBytes;

  constructor(init: { highWaterMark: number }) {
    this.#highWaterMark = requiredMark(init);
  }

  get highWaterMark(): number {
    return this.#highWaterMark;
  }

  get size(): (chunk: ArrayBufferView) => number {
    return this.#size;
  }
}

export class CountQueuingStrategy {
  #highWaterMark: number;
  #size = sizeOfOne;

  constructor(init: { highWaterMark: number }) {
    this.#highWaterMark = requiredMark(init);
  }

  get highWaterMark(): number {
    return this.#highWaterMark;
  }

  get size(): () => number {
    return this.#size;
  }
}

defineInterface(ByteLengthQueuingStrategy, ({ highWaterMark }) => ({ highWaterMark }));
defineInterface(CountQueuingStrategy, ({ highWaterMark }) => ({ highWaterMark }));
