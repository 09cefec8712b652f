declare module "ext:ops" {
  export function op_kernel(kernel: "sort" | "sum" | "scan", array: ArrayBufferView): number;

  export function op_function_intern(recipe: string): number;
  export function op_function_lookup(number: number): string;
  export function op_function_site(
    fn: unknown,
    named: boolean,
  ): [script: number, line: number, column: number, name: unknown] | null;
  export function op_interruptible(callback: unknown, receiver: unknown, args: readonly unknown[]): any;
  export function op_pool_hot_ops(): {
    hasRoom(pool: number): boolean;
    submit(pool: number, fn: number, id: number, timeout: number): void;
    nextReply(): number;
    cancel(id: number): boolean;
    shutDown(pool: number, token: number): void;
    listen(token: number): void;
    take(token: number): number;
    takeLater(token: number): void;
    stepAside(): void;
    finish(slot: number, how: number): void;
    crash(): boolean;
    serialOf(slot: number): number;
    abortOf(slot: number): number;
  };
  export function op_pool_open(options: {
    isShared: boolean;
    name: string;
    size: number;
    maxQueue: number;
    limits: (number | undefined)[] | undefined;
    settings: string;
  }): number;
  export function op_pool_stats(
    pool: number,
  ): [[failed: number, completed: number, started: number, submitted: number], [loopStart: number, idle: number][]];
  export function op_task_extract(
    source: string,
    isModule: boolean,
    text: string,
    line: number,
    column: number,
  ): string;

  export function op_sync_block(timeout: number): string | null;
  export function op_sync_create(kind: string, size: number, name: string): number;
  export function op_sync_hot_ops(): {
    acquire(handle: number, count: number, token: number): number;
    release(handle: number, count: number): void;
    send(handle: number): void;
    receive(handle: number, token: number): number;
    gather(handle: number, token: number): boolean;
    giveUp(handle: number, token: number): boolean;
    letGo(handle: number, count: number): void;
    abandon(handle: number, count: number): void;
    recover(handle: number): void;
    close(handle: number): void;
    export(handle: number): number;
    drop(handle: number): void;
  };
  export function op_sync_import(id: number): number;
}
