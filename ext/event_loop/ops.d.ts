declare module "ext:ops" {
  export interface HotOps {
    expect(kind: number, isMore: 0 | 1): void;
    loopWait(timeout: number): number;
    hasRejections(): boolean;
    runMicrotasks(): void;
  }

  export function op_atomics_wait(
    wait: unknown,
    array: unknown,
    index: unknown,
    value: unknown,
    timeout: unknown,
  ): string;
  export function op_collect_garbage(): void;
  export function op_cores(): number;
  export function op_env_get(name: string): string | null;
  export function op_env_keys(): string[];
  export function op_env_set(name: string, value: string | null): void;
  export function op_exit(code: number): void;
  export function op_idle_time(): [loopStart: number, idle: number];
  export function op_loop_background_work(): boolean;
  export function op_loop_next(): number;
  export function op_loop_result(): unknown;
  export function op_now(): number;
  export function op_take_rejections(): unknown[];
  export function op_throw_site(
    error: unknown,
  ): { file: unknown; line: number; source: string; start: number; end: number } | null;
  export function op_time_origin(): number;
  export function op_watch(fd: number, watched: boolean, readable: number, writable: number): number;

  // From deno_core.
  export function op_get_promise_details(promise: Promise<unknown>): [state: number, result: unknown];
}
