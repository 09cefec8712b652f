// Compressing or decompressing a whole buffer, with no stream.

import { codedError, invalidArgType } from "../../base/errors.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { RawBuffer } from "../buffer/allocate.ts";
import { Buffer } from "../buffer/buffer.ts";
import { type Engine, type Step, STRIDE } from "./engine.ts";

export function toInput(value: unknown, name: string): Uint8Array {
  const bytes = typeof value === "string" ? Buffer.from(value) : bytesOf(value);
  if (bytes !== undefined) return bytes;
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"], value);
}

const outputOf = ({ output }: Step): Buffer => new RawBuffer(output ?? new ArrayBuffer(0));

/** Why to give up after `step`, which brought the output to `size` bytes. */
function failure({ settings: { maxOutputLength } }: Engine, step: Step, size: number): Error | undefined {
  if (size <= maxOutputLength) return step.error;
  return codedError(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${maxOutputLength} bytes`);
}

export function convertNow(engine: Engine, input: Uint8Array, flush: number): Buffer {
  const step = engine.run(input, flush, engine.settings.maxOutputLength + 1);
  const output = outputOf(step);
  const error = failure(engine, step, output.length);
  if (error) throw error;
  return output;
}

export function convertLater(engine: Engine, input: Uint8Array, done: (error: Error | null, output?: Buffer) => void) {
  const parts: Buffer[] = [];
  let size = 0;
  // Nothing takes the output early, so longer steps cost no latency, and need this thread less often.
  engine.start(input, engine.settings.finishFlush, 4 * STRIDE, (step) => {
    parts.push(outputOf(step));
    size += parts.at(-1)!.length;
    const error = failure(engine, step, size);
    if (error) return done(error);
    if (step.next) return step.next();
    let output;
    try {
      output = parts.length === 1 ? parts[0] : Buffer.concat(parts);
    } catch (outOfMemory) {
      return done(outOfMemory as Error);
    }
    done(null, output);
  });
}
