// What a thread tells the Rust program that embeds it.

import { op_host_can_read, op_host_report, op_is_native_error, op_loop_back } from "ext:ops";
import { pack } from "../clone/clone.ts";
import { unpack } from "../clone/decode.ts";
import defer * as inspection from "../node/util/inspect.ts";

/** As `pack`. Only V8 can read a value that has getters, but its clone has none. */
export function packForHost(value: unknown, transfer?: readonly object[]): void {
  pack(value, transfer);
  if (!op_host_can_read()) pack(unpack(op_loop_back()));
}

/** Empty if `read` throws, or gives no string. */
function text(read: () => unknown): string {
  try {
    const value = read();
    return typeof value === "string" ? value.toWellFormed() : "";
  } catch {
    return "";
  }
}

/** Packs `thrown` as a `JsError` of `lib.rs`. */
export function packErrorForHost(thrown: unknown): void {
  const isError = op_is_native_error(thrown);
  const field = (key: string) => (isError ? text(() => Reflect.get(thrown, key)) : "");
  const message = isError ? field("message") : text(() => inspection.inspect(thrown));
  pack({ name: field("name"), message, code: field("code") || undefined, stack: field("stack") });
}

export function reportToHost(thrown: unknown): void {
  packErrorForHost(thrown);
  op_host_report();
}
