// How a readable stream is consumed: it flows to listeners of "data", stands still, or is pulled by
// listeners of "readable", who override the other two.

import { nextTick } from "../../event_loop/ticks.ts";
import type { Readable } from "./readable.ts";

/** Sets the producer going, unless it is at work. */
function prompt(stream: Readable): void {
  if (!stream._readableState.reading) stream.read(0);
}

function startFlow(stream: Readable): void {
  const state = stream._readableState;
  prompt(stream);
  state.resumeScheduled = false;
  stream.emit("resume");
  state.drain();
  if (state.flowing) prompt(stream);
}

/** The flow starts in the next tick, so that the caller can add its listeners first. */
export function resume(stream: Readable): void {
  const state = stream._readableState;
  if (state.life.destroyed) return;
  state.paused = false;
  if (state.flowing) return;
  state.flowing = !state.readableListening;
  if (!state.resumeScheduled) nextTick(startFlow, stream);
  state.resumeScheduled = true;
}

export function pause(stream: Readable): void {
  const state = stream._readableState;
  if (state.life.destroyed) return;
  const wasStill = state.flowing === false;
  state.flowing = false;
  if (!wasStill) stream.emit("pause");
  state.paused = true;
}

function startPulling(stream: Readable): void {
  const state = stream._readableState;
  state.readableListening = state.needReadable = true;
  state.flowing = state.emittedReadable = false;
  if (state.length > 0) state.notify();
  else if (!state.reading) nextTick(() => stream.read(0));
}

/** Runs a tick after a listener of "readable" went, so that `once` in a loop does not start the flow. */
function stopPulling(stream: Readable): void {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount("readable") > 0;
  if (state.resumeScheduled && !state.paused) state.flowing = true;
  else if (state.dataListening) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

export function listenerAdded(stream: Readable, name: string | symbol): void {
  if (name !== "data" && name !== "readable") return;
  const state = stream._readableState;
  if (name === "data") {
    state.dataListening = true;
    state.readableListening ||= stream.listenerCount("readable") > 0;
    if (state.flowing !== false) stream.resume();
  } else if (!state.readableListening && !state.endEmitted) {
    startPulling(stream);
  }
}

/** With no name, those of every event. */
export function listenersRemoved(stream: Readable, name: string | symbol | undefined): void {
  if (name === "readable" || name === undefined) nextTick(stopPulling, stream);
  if (name === "data" || name === undefined) stream._readableState.dataListening = stream.listenerCount("data") > 0;
}
