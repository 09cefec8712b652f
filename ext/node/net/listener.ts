// A socket that accepts connections.

import { op_net } from "ext:ops";
import { afterClose, milestones } from "../../event_loop/loop.ts";
import { Watcher } from "../../event_loop/reactor.ts";
import { setTimeout, type Timeout } from "../../event_loop/timers.ts";
import defer * as process from "../process.ts";
import { adopt, DescriptorStream } from "./descriptor_stream.ts";
import defer * as errors from "./errors.ts";
import type { Handle } from "./handle.ts";
import { type AddressInfo, isIP, toAddressInfo } from "./ip.ts";
import { IPV6_V6ONLY, setOption, SO_REUSEADDR, SO_REUSEPORT } from "./options.ts";

/** Where to listen: on a descriptor, a path, or a port. Without `address`, that is on every interface. */
export interface ListenRequest {
  fd?: number | undefined;
  path?: string | undefined;
  address?: string | undefined;
  port?: number | undefined;
  backlog?: number | undefined;
  ipv6Only?: boolean | undefined;
  reusePort?: boolean | undefined;
}

/** Where a server's connections come from. */
export interface Acceptor {
  /** -1 if there is none. */
  readonly fd: number;
  /** Whether it keeps the thread alive. */
  referenced: boolean;
  start(onConnection: (handle: Handle) => void): void;
  /** Undefined for a Unix socket. */
  localAddress(): AddressInfo | undefined;
  close(): void;
}

const DEFAULT_BACKLOG = 511;
const EEXIST = -17;
const EINVAL = -22;
const EAFNOSUPPORT = -97;
const EADDRNOTAVAIL = -99;
/** ENOMEM, ENFILE, EMFILE and ENOBUFS. */
const SHORTAGES = [-12, -23, -24, -105];
/** How long to leave connections waiting during a shortage, in milliseconds. */
const RESPITE = 50;

export class Listener implements Acceptor {
  fd: number;
  #watcher: Watcher | undefined;
  #retry: Timeout | undefined;
  #referenced = true;

  /** Throws if it cannot listen. It accepts nothing until `start`. */
  constructor(request: ListenRequest) {
    const { fd, path, port = -1, backlog } = request;
    let address = path ?? request.address;
    if (fd !== undefined) {
      const isSocket = adopt(fd);
      this.fd = typeof isSocket === "boolean" ? fd : isSocket === EEXIST ? EEXIST : EINVAL;
    } else {
      this.fd = bind((address ??= "::"), request);
      const lacksIPv6 = this.fd === EAFNOSUPPORT || this.fd === EADDRNOTAVAIL;
      if (lacksIPv6 && (path ?? request.address) === undefined) this.fd = bind((address = "0.0.0.0"), request);
    }
    const status = this.fd < 0 ? this.fd : op_net("listen", this.fd, backlog || DEFAULT_BACKLOG);
    if (status < 0) {
      this.close();
      throw errors.ofListen(status, address, fd === undefined ? port : undefined);
    }
    if (path !== undefined) closeAtExit(this);
  }

  get referenced(): boolean {
    return this.#referenced;
  }

  set referenced(referenced: boolean) {
    this.#referenced = referenced;
    if (this.#watcher) this.#watcher.referenced = referenced;
    this.#retry?.[referenced ? "ref" : "unref"]();
  }

  start(onConnection: (handle: Handle) => void): void {
    this.#stop();
    this.#watcher = new Watcher(this.fd, () => {
      const fd = op_net("accept", this.fd);
      if (fd >= 0) onConnection(new DescriptorStream(fd));
      // Other failures mean that the client has gone, or that another process was quicker.
      else if (SHORTAGES.includes(fd) || fd === EINVAL) this.#rest();
    });
    this.#watcher.referenced = this.#referenced;
    this.#watch();
  }

  #watch(): void {
    try {
      this.#watcher!.reading = true;
    } catch (error) {
      if (!SHORTAGES.includes((error as NodeJS.ErrnoException).errno!)) throw error;
      this.#rest();
    }
  }

  /** The socket stays readable, so trying again at once would spin. */
  #rest(): void {
    this.#watcher!.stop();
    this.#retry = setTimeout(() => this.#watch(), RESPITE);
    if (!this.#referenced) this.#retry.unref();
  }

  localAddress(): AddressInfo | undefined {
    return toAddressInfo(op_net("localAddress", this.fd));
  }

  #stop(): void {
    this.#watcher?.stop();
    this.#retry?.close();
  }

  /** Gives up the descriptor, without closing it. */
  release(): number {
    const { fd } = this;
    this.#stop();
    this.fd = -1;
    onPaths?.delete(this);
    return fd;
  }

  close(): void {
    if (this.fd < 0) return;
    op_net("close", this.release());
    // As in Node, closing takes a turn of the loop, after which "beforeExit" comes again.
    afterClose(() => {});
  }
}

let onPaths: Set<Listener> | undefined;

/** When a program runs out of work, the file of an unreferenced server must not stay to block its next run. */
function closeAtExit(listener: Listener): void {
  if (onPaths === undefined) {
    process.default.on("exit", () => milestones.loopExit >= 0 && onPaths!.forEach((each) => each.close()));
  }
  (onPaths ??= new Set()).add(listener);
}

/** Returns a new socket, or a negated error number. */
export function bind(address: string, { path, port = 0, ipv6Only = false, reusePort }: ListenRequest): number {
  const family = path === undefined ? isIP(address) || 4 : 0;
  const fd = op_net("socket", family, false);
  if (fd < 0) return fd;
  if (family !== 0) setOption(fd, SO_REUSEADDR, true);
  if (family === 6) setOption(fd, IPV6_V6ONLY, ipv6Only);
  const status =
    (reusePort && family !== 0 && setOption(fd, SO_REUSEPORT, true)) ||
    op_net("bind", fd, address, family === 0 ? undefined : port);
  if (status === 0) return fd;
  op_net("close", fd);
  // Node reports a missing folder as EACCES.
  return family === 0 && status === -2 ? -13 : status;
}
