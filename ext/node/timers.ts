// `node:timers`.

import { defineLazy } from "../base/lazy.ts";
import { clearImmediate, setImmediate } from "../event_loop/immediates.ts";
import { clearInterval, clearTimeout, setInterval, setTimeout } from "../event_loop/timers.ts";
import defer * as promises from "./timers/promises.ts";

const timers = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
defineLazy(timers, "promises", () => promises.default);

export default timers;
