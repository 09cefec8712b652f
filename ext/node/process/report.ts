import * as ops from "ext:ops";
export function printFatal(error: unknown): void {
  (ops as any).op_print(`${(error as Error)?.stack ?? error}\n`, true);
}
