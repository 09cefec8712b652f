// `node:zlib`: the gzip, zlib, raw deflate and Brotli formats. Zstandard fails by name.

import { op_crc32 } from "ext:ops";
import { invalidArgType, lacking } from "../base/errors.ts";
import { validateFunction, validateInteger } from "../base/validate.ts";
import { codes, constants } from "./zlib/constants.ts";
import { Engine } from "./zlib/engine.ts";
import { type Mode, type Options, readSettings } from "./zlib/settings.ts";
import { ENGINE, streamClass } from "./zlib/stream.ts";
import { convertLater, convertNow, toInput } from "./zlib/whole.ts";

const MODES: Record<string, Mode> = {
  Deflate: { compress: true, header: "zlib" },
  Inflate: { compress: false, header: "zlib" },
  Gzip: { compress: true, header: "gzip" },
  Gunzip: { compress: false, header: "gzip" },
  DeflateRaw: { compress: true, header: "none" },
  InflateRaw: { compress: false, header: "none" },
  Unzip: { compress: false, header: "any" },
  BrotliCompress: { compress: true, header: "brotli" },
  BrotliDecompress: { compress: false, header: "brotli" },
};

/** Such as `Gzip`, `createGzip`, `gzip` and `gzipSync`. */
function namesFor(name: string): string[] {
  const verb = name[0].toLowerCase() + name.slice(1);
  return [name, `create${name}`, verb, `${verb}Sync`];
}

function membersFor(name: string, mode: Mode): [string, unknown][] {
  const Class = streamClass(name, mode);

  /** With `info`, the result comes with the stream whose engine made it. */
  function prepare(options: Options | undefined) {
    const stream = options?.info ? new Class(options) : undefined;
    const engine = stream?.[ENGINE] ?? new Engine(readSettings(mode, options));
    return { engine, present: (buffer?: Buffer) => (stream ? { buffer, engine: stream } : buffer) };
  }

  function later(buffer: unknown, options?: Options, callback?: unknown): void {
    if (typeof options === "function") [options, callback] = [undefined, options];
    const { engine, present } = prepare(options);
    validateFunction(callback, "callback");
    convertLater(engine, toInput(buffer, "buffer"), (error, output) => {
      engine.close();
      if (error) callback(error);
      else callback(null, present(output));
    });
  }

  function now(buffer: unknown, options?: Options): unknown {
    const { engine, present } = prepare(options);
    try {
      return present(convertNow(engine, toInput(buffer, "buffer"), engine.settings.finishFlush));
    } finally {
      engine.close();
    }
  }

  const members = [Class, (options?: Options) => new Class(options), later, now];
  return namesFor(name).map((key, index) => [key, members[index]]);
}

function crc32(data: unknown, value: unknown = 0): number {
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw invalidArgType("data", ["Buffer", "TypedArray", "DataView", "string"], data);
  }
  validateInteger(value, "value", 0, 2 ** 32 - 1);
  return op_crc32(data, value);
}

const zlib = {
  crc32,
  ...Object.fromEntries(Object.entries(MODES).flatMap(([name, mode]) => membersFor(name, mode))),
  ...lacking("zlib", ...["ZstdCompress", "ZstdDecompress"].flatMap(namesFor)),
};

// Older programs read the constants from the module itself.
for (const [name, value] of Object.entries(constants)) Object.defineProperty(zlib, name, { value });

export default Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
