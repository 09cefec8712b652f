declare module "ext:ops" {
  /** `calls.ts` lists the calls. */
  export function op_fs(token: number, name: string, a?: unknown, b?: unknown, c?: unknown, d?: unknown): unknown;
}
