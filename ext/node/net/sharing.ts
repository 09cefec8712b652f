// How a worker of a cluster gets its sockets from the primary. Elsewhere both members are undefined.

import type { Acceptor, ListenRequest } from "./listener.ts";

/** Where to bind a UDP socket. */
export interface BindRequest {
  family: 4 | 6;
  address: string;
  port: number;
  reuseAddr: boolean;
  reusePort: boolean;
  ipv6Only: boolean;
}

/** Each is called in place of binding, unless the program asked for `exclusive` or `reusePort`. */
export const sharing: {
  listen?: (server: object, request: ListenRequest, done: (error: Error | null, acceptor?: Acceptor) => void) => void;
  /** The socket takes `fd` over. */
  bind?: (socket: object, request: BindRequest, done: (error: Error | null, fd?: number) => void) => void;
} = {};
