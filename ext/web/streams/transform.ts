// TransformStream and its controller.

import { isObject } from "../../base/validate.ts";
import { invalidArgValue } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { defineInterface, INTERNAL, method, own, requireInternal, underlying } from "./idl.ts";
import { exposeReadable, type ReadableStream, readableStreamType } from "./readable.ts";
import { readStrategy } from "./strategies.ts";
import { TransformCore } from "./transform_core.ts";
import { exposeWritable, type WritableStream, writableStreamType } from "./writable.ts";

export interface Sides {
  readable: ReadableStream;
  writable: WritableStream;
  /** Absent if the transformer is on another thread. */
  core: TransformCore | undefined;
}

/** The private state of each class, or `undefined` for any other value. */
const insides = {} as {
  stream(value: unknown): Sides | undefined;
  controller(value: unknown): TransformCore | undefined;
};

const sidesOf = (self: unknown) => own(insides.stream(self), "TransformStream");
const controlledBy = (self: unknown) => own(insides.controller(self), "TransformStreamDefaultController");

export function exposeSides(core: TransformCore): Sides {
  return { readable: exposeReadable(core.readable), writable: exposeWritable(core.writable), core };
}

function coreFromTransformer(argument: unknown, writableArgument: unknown, readableArgument: unknown): TransformCore {
  const transformer = underlying(argument, "transformer");
  const writable = readStrategy(writableArgument, "writableStrategy");
  const readable = readStrategy(readableArgument, "readableStrategy");
  const refuse = (key: string) => {
    const type = transformer[key];
    if (type !== undefined) throw invalidArgValue(`transformer.${key}`, type, undefined, RangeError);
  };
  const cancel = method(transformer, "transformer", "cancel");
  const flush = method(transformer, "transformer", "flush");
  refuse("readableType");
  const start = method(transformer, "transformer", "start");
  const transform = method(transformer, "transformer", "transform");
  refuse("writableType");
  const algorithms = {
    transform: (chunk: unknown) => (transform === undefined ? core.enqueue(chunk) : transform(chunk, controller)),
    flush: flush && (() => flush(controller)),
    cancel: cancel && ((reason: unknown) => cancel(reason)),
  };
  const core: TransformCore = new TransformCore(algorithms, writable(1), readable(0));
  const controller = new TransformStreamDefaultController(INTERNAL, core);
  return core.start(() => start?.(controller));
}

export class TransformStream {
  #sides: Sides;

  static {
    insides.stream = (value) => (isObject(value) && #sides in value ? value.#sides : undefined);
  }

  constructor(transformer: unknown = undefined, writableStrategy?: unknown, readableStrategy?: unknown) {
    this.#sides =
      transformer === INTERNAL
        ? (writableStrategy as Sides)
        : exposeSides(coreFromTransformer(transformer, writableStrategy, readableStrategy));
    markPlatformObject(this, transformStreamType);
  }

  get readable(): ReadableStream {
    return sidesOf(this).readable;
  }

  get writable(): WritableStream {
    return sidesOf(this).writable;
  }
}

export class TransformStreamDefaultController {
  #core: TransformCore;

  static {
    insides.controller = (value) => (isObject(value) && #core in value ? value.#core : undefined);
  }

  constructor(...[key, core]: [typeof INTERNAL, TransformCore]) {
    requireInternal(key);
    this.#core = core;
  }

  get desiredSize(): number | null {
    return controlledBy(this).readable.desiredSize;
  }

  enqueue(chunk: unknown = undefined): void {
    controlledBy(this).enqueue(chunk);
  }

  error(reason: unknown = undefined): void {
    controlledBy(this).error(reason);
  }

  terminate(): void {
    controlledBy(this).terminate();
  }
}

export const transformSidesOf = insides.stream;

export const transformStreamType: PlatformType<TransformStream> = {
  name: "TransformStream",
  canTransfer(stream, transferList) {
    const { readable, writable } = sidesOf(stream);
    if (transferList.includes(readable) || transferList.includes(writable)) return false;
    return readableStreamType.canTransfer!(readable, []) && writableStreamType.canTransfer!(writable, []);
  },
  transfer(stream) {
    const { readable, writable } = sidesOf(stream);
    const ports = [readableStreamType.transfer!(readable).data, writableStreamType.transfer!(writable).data];
    return { data: ports, ports };
  },
  revive(ports) {
    const readable = readableStreamType.revive!(ports[0]);
    const writable = writableStreamType.revive!(ports[1]);
    return new TransformStream(INTERNAL, { readable, writable, core: undefined });
  },
};

defineInterface(TransformStream, (self) => {
  const { readable, writable, core } = sidesOf(self);
  return { readable, writable, backpressure: core?.backpressure };
});
defineInterface(TransformStreamDefaultController, (self) => ({
  stream: new TransformStream(INTERNAL, exposeSides(controlledBy(self))),
}));
