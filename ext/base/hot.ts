import type { HotOps } from "ext:ops";
import { hooks } from "./hooks.ts";

/** The ops of `hot.rs`. They arrive when the thread boots, so always call them as methods of this. */
export const hot = {} as HotOps;

hooks.adoptHotOps = (ops: HotOps) => Object.assign(hot, ops);
