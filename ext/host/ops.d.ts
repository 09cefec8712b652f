declare module "ext:ops" {
  export function op_host_call(op: number, token: number): number;
  export function op_host_can_read(): boolean;
  export function op_host_data(): number;
  export function op_host_exists(): boolean;
  export function op_host_ops(): [name: string, isBlocking: boolean][];
  export function op_host_report(): void;
}
