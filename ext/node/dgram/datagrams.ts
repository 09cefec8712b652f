// A bound UDP descriptor, and the datagrams that wait for room in it.

import { op_net } from "ext:ops";
import { ECANCELED } from "../net/errors.ts";
import { Queue } from "../../base/queue.ts";
import { getAsyncContext } from "../../event_loop/async_context.ts";
import { Watcher } from "../../event_loop/reactor.ts";
import { EAGAIN, inClosePhase, readBuffer, takeChunk } from "../net/descriptor_stream.ts";
import defer * as errors from "../net/errors.ts";
import { type AddressInfo, toAddressInfo } from "../net/ip.ts";
import { IPV6_V6ONLY, setOption, SO_REUSEADDR, SO_REUSEPORT } from "../net/options.ts";
import type { BindRequest } from "../net/sharing.ts";

export type Sent = (error: Error | null, bytes?: number) => void;

interface Outgoing {
  data: Uint8Array;
  /** Undefined on a connected socket. */
  address: string | undefined;
  port: number | undefined;
  done: Sent | undefined;
  context: unknown;
}

/** Returns a new descriptor, or throws. */
export function bindDatagrams({ family, address, port, reuseAddr, reusePort, ipv6Only }: BindRequest): number {
  const fd = op_net("socket", family, true);
  if (fd < 0) throw errors.atAddress(fd, "bind", address, port);
  const status =
    (reuseAddr && setOption(fd, SO_REUSEADDR, true)) ||
    (reusePort && setOption(fd, SO_REUSEPORT, true)) ||
    (ipv6Only && setOption(fd, IPV6_V6ONLY, true)) ||
    op_net("bind", fd, address, port);
  if (status === 0) return fd;
  op_net("close", fd);
  throw errors.atAddress(status, "bind", address, port);
}

export class Datagrams {
  readonly fd: number;
  readonly watcher: Watcher;
  readonly waiting = new Queue<Outgoing>();

  /** Takes `fd` over, even if it throws. */
  constructor(fd: number, onMessage: (data: Buffer, from: AddressInfo) => void, onError: (error: Error) => void) {
    const receive = () => {
      const result = op_net("receive", fd, readBuffer());
      if (typeof result !== "number") onMessage(takeChunk(readBuffer(), result[0]), toAddressInfo(result[1])!);
      else if (result !== EAGAIN) onError(errors.brief(result, "recvmsg"));
    };
    this.fd = fd;
    this.watcher = new Watcher(fd, receive, () => this.#flush());
    try {
      this.watcher.reading = true;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `done` comes at the end of the turn, so that sending from it starves nothing. */
  send(data: Uint8Array, address: string | undefined, port: number | undefined, done: Sent | undefined): void {
    const outgoing = { data, address, port, done, context: getAsyncContext() };
    if (this.waiting.size === 0 && this.#attempt(outgoing)) return;
    this.waiting.push(outgoing);
    this.watcher.writing = true;
  }

  /** Returns false if there is no room. */
  #attempt(outgoing: Outgoing): boolean {
    const result = op_net("send", this.fd, outgoing.data, outgoing.address, outgoing.port);
    if (result !== EAGAIN) answer(outgoing, result);
    return result !== EAGAIN;
  }

  #flush(): void {
    while (this.waiting.size > 0 && this.#attempt(this.waiting.first())) this.waiting.shift();
    this.watcher.writing = this.waiting.size > 0;
  }

  close(): void {
    this.watcher.stop();
    op_net("close", this.fd);
    for (const outgoing of this.waiting.shiftAll()) answer(outgoing, ECANCELED);
  }
}

function answer({ address, port, done, context }: Outgoing, result: number): void {
  if (!done) return;
  inClosePhase(context, () =>
    result < 0 ? done(errors.atAddress(result, "send", address, port)) : done(null, result),
  );
}
