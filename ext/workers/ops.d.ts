declare module "ext:ops" {
  export interface HotOps {
    portSend(id: number): boolean;
    portReceive(id: number): number;
  }

  export function op_broadcast_join(name: string): number;
  export function op_broadcast_leave(id: number): void;
  export function op_broadcast_send(id: number): void;
  export function op_channel(): [number, number];
  export function op_locks_news(): [ticket: number, news: number][];
  export function op_locks_query(): [name: string, isShared: boolean, client: number, isHeld: boolean][];
  export function op_locks_release(ticket: number): void;
  export function op_locks_request(token: number, name: string, isShared: boolean, patience: number): number;
  export function op_port_close(id: number): void;
  export function op_port_drop(id: number): void;
  export function op_port_is_done(id: number): boolean;
  export function op_port_listen(id: number, token: number): void;
  export function op_thread_connect(thread: number, port: number): void;
  export function op_worker_idle_time(id: number): [loopStart: number, idle: number];
  export function op_worker_join(id: number): void;
  export function op_worker_replenish(wanted: number): void;
  export function op_worker_spawn(options: {
    token: number;
    name: string;
    ports: [number, number];
    shareEnv: boolean;
    env: [string, string][] | undefined;
    limits: (number | undefined)[] | undefined;
  }): number;
  export function op_worker_terminate(id: number): void;
  export function op_worker_usage(id: number, token: number): void;
}
