declare module "ext:ops" {
  export function op_os(name: "uname", pid: 0, priority: 0): [string, string, string, string, string];
  export function op_os(name: "user", pid: 0, priority: 0): [number, number, string, string, string];
  export function op_os(
    name: "interfaces",
    pid: 0,
    priority: 0,
  ): [name: string, address: string, netmask: string, prefix: number, mac: string, internal: boolean, scope?: number][];
  export function op_os(name: "getPriority" | "setPriority", pid: number, priority: number): number;
}
