// A negative number is a negated error number. An address is an IP address and a port, or a path alone.
declare module "ext:ops" {
  /** Undefined for a Unix socket. */
  export type Endpoint = [address: string, port: number] | undefined;

  export function op_net(name: "socket", family: 0 | 4 | 6, datagrams: boolean): number;
  /** Whether it is a socket, and not a pipe. */
  export function op_net(name: "adopt", fd: number): boolean | number;
  export function op_net(name: "accept" | "close" | "disconnect" | "shutdown", fd: number): number;
  /** Hands the descriptor to memory that can be sent to another thread, which then claims it. */
  export function op_net(name: "release", fd: number): ArrayBuffer;
  export function op_net(name: "claim", cell: Uint8Array): number;
  export function op_net(name: "bind" | "connect", fd: number, address: string, port?: number): number;
  export function op_net(name: "listen", fd: number, backlog: number): number;
  export function op_net(name: "getOption", fd: number, level: number, option: number): number;
  export function op_net(
    name: "setOption",
    fd: number,
    level: number,
    option: number,
    value: number | Uint8Array,
  ): number;
  export function op_net(name: "localAddress" | "peerAddress", fd: number): Endpoint | number;
  export function op_net(name: "dissect", address: string): [bytes: ArrayBuffer, text: string, zone: number] | number;
  export function op_net(name: "send", fd: number, data: Uint8Array, address?: string, port?: number): number;
  /** Reads into new memory. 0 is the end. */
  export function op_net(name: "read", fd: number, most: number): ArrayBuffer | number;
  export function op_net(name: "receive", fd: number, target: Uint8Array): [count: number, from: Endpoint] | number;
  export function op_net(name: "lookup", token: number, host: string, family: number, hints: number): void;
  export function op_net(name: "lookupService", token: number, address: string, port: number): void;

  export function op_net_read(fd: number, isSocket: boolean, target: Uint8Array): number;
  export function op_net_write(
    fd: number,
    isSocket: boolean,
    data: string | Uint8Array | (string | Uint8Array | boolean)[],
    latin1: boolean,
  ): number;
}
