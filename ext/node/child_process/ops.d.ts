declare module "ext:ops" {
  export type Ending = [status: number | undefined, signal: number | undefined];

  /**
   * `token` completes with an `Ending`. For a program that is missing or refused, `pid` is a negated error number,
   * and the pipes exist all the same. Other failures throw.
   */
  export function op_child_process(
    name: "spawn",
    request: object,
    token: number,
  ): [pid: number, pipes: (number | undefined)[]];
  /** Throws if the child cannot be started. `errno` says why it was killed. */
  export function op_child_process(
    name: "spawnSync",
    request: object,
    limits: object,
    input: string | ArrayBufferView,
  ): [pid: number, ending: Ending, errno: number | undefined, output: ArrayBuffer[]];

  // These two return a count of bytes, or a negated error number.
  export function op_child_process(name: "send", fd: number, data: string | Uint8Array, passed?: number): number;
  export function op_child_process(
    name: "receive",
    fd: number,
    target: Uint8Array,
  ): number | [count: number, passed: number];
}
