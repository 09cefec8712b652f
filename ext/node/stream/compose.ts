// `stream.compose`: a pipeline that is itself a duplex.

import { invalidArgValue, missingArgs } from "../../base/errors.ts";
import defer * as web from "../../web/streams/interop.ts";
import { destroy } from "./abort.ts";
import type { Duplex } from "./duplex.ts";
import { from } from "./duplex_from.ts";
import { Completion, facade } from "./facade.ts";
import defer * as fromWeb from "./from_web.ts";
import { runPipeline } from "./pipeline.ts";
import * as status from "./status.ts";
import type { StreamLike } from "./stream.ts";

const isStream = (value: unknown) => status.isNodeStream(value) || status.isWebSide(value) || status.isWebPair(value);

function sideOf(stage: StreamLike, side: "readable" | "writable"): StreamLike | undefined {
  const stream = status.isWebPair(stage) ? stage[side] : stage;
  return (side === "readable" ? status.isReadable(stream) : status.isWritable(stream)) ? stream : undefined;
}

export function compose(...bodies: unknown[]): Duplex {
  if (bodies.length === 0) throw missingArgs("streams");
  if (bodies.length === 1) return from(bodies[0], "body");

  const stages: StreamLike[] = bodies.map((body) => (isStream(body) ? body : from(body, "body")));
  const last = stages.length - 1;
  stages.forEach((stage, index) => {
    const refuse = (side: string) => invalidArgValue(`streams[${index}]`, bodies[index], `must be ${side}`);
    if (index < last && !sideOf(stage, "readable")) throw refuse("readable");
    if (index > 0 && !sideOf(stage, "writable")) throw refuse("writable");
  });

  const head = sideOf(stages[0], "writable");
  const tail = sideOf(stages[last], "readable");
  const completion = new Completion();
  runPipeline(stages, {}, completion.settle);

  // The failure of the last stage brings down the rest. The facade cancels a Web stream that it reads.
  const stop = (error: unknown) => {
    const stage = stages[last];
    if (status.isNodeStream(stage)) destroy(stage, error);
    else if (!tail) web.errorStream(stage.writable ?? stage, error);
  };
  return facade({
    input: status.isWebWritable(head) ? fromWeb.writable(head) : head,
    output: status.isWebReadable(tail) ? fromWeb.readable(tail) : tail,
    carrier: { completion, stop },
  });
}
