declare module "ext:ops" {
  /** Throws if the child cannot be started. `errno` says why it was killed. */
  export function op_spawn_sync(
    request: object,
    input: string | ArrayBufferView,
  ): [
    pid: number,
    status: number | undefined,
    signal: number | undefined,
    errno: number | undefined,
    stdout: ArrayBuffer,
    stderr: ArrayBuffer,
  ];
}
