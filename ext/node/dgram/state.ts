// The inside of a `dgram.Socket`: binding it, and holding back what is asked of it meanwhile.

import { op_net } from "ext:ops";
import type * as Node from "node:dgram";
import { codedError } from "../../base/errors.ts";
import { validateFunction, validateInteger } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as dns from "../dns.ts";
import defer * as blockLists from "../net/block_list.ts";
import { adopt } from "../net/descriptor_stream.ts";
import defer * as errors from "../net/errors.ts";
import { type AddressInfo, isIP } from "../net/ip.ts";
import { getOption, SO_TYPE } from "../net/options.ts";
import { type BindRequest, sharing } from "../net/sharing.ts";
import type { Options } from "../stream/side.ts";
import { bindDatagrams, Datagrams } from "./datagrams.ts";

export const STATE = Symbol("state");

export interface Socket extends Node.Socket {
  [STATE]: State;
  type: Node.SocketType;
}

type Found = (error: Error | null, address: string) => void;

const SOCK_DGRAM = 2;

export class State {
  readonly family: 4 | 6;
  phase: "unbound" | "binding" | "bound" | "closed" = "unbound";
  peer: "none" | "connecting" | "connected" = "none";
  datagrams: Datagrams | undefined;
  referenced = true;
  /** What waits for the socket to be bound. */
  postponed: (() => void)[] = [];
  readonly #socket: Socket;
  readonly #options: Options;

  constructor(socket: Socket, options: Options) {
    this.#socket = socket;
    this.#options = { ...options };
    this.family = options.type === "udp4" ? 4 : 6;
    if (options.lookup !== undefined) validateFunction(options.lookup, "lookup");
    for (const name of ["recvBufferSize", "sendBufferSize"]) {
      if (options[name]) validateInteger(options[name], `options.${name}`, 0, 2 ** 31 - 1);
    }
    for (const name of ["receiveBlockList", "sendBlockList"]) {
      if (options[name]) blockLists.toBlockList(options[name], `options.${name}`);
    }
  }

  /** -1 unless it is bound. */
  get fd(): number {
    return this.datagrams?.fd ?? -1;
  }

  get anyAddress(): string {
    return this.family === 4 ? "0.0.0.0" : "::";
  }

  get loopback(): string {
    return this.family === 4 ? "127.0.0.1" : "::1";
  }

  requireRunning(): void {
    if (this.phase === "closed") throw codedError(Error, "ERR_SOCKET_DGRAM_NOT_RUNNING", "Not running");
  }

  requireUnbound(): void {
    this.requireRunning();
    if (this.phase !== "unbound") throw codedError(Error, "ERR_SOCKET_ALREADY_BOUND", "Socket is already bound");
  }

  /** Binds to any port if need be, and then calls `job`. */
  whenBound(job: () => void): void {
    if (this.phase === "unbound") this.#socket.bind({ port: 0, exclusive: true });
    if (this.phase === "bound") job();
    else this.postponed.push(job);
  }

  /** For what cannot wait. */
  ensureBound(): void {
    if (this.phase === "unbound") this.bindNow(this.anyAddress, 0);
  }

  #lookup(host: string, done: Found): void {
    // Through the module, whose function programs replace to add a cache.
    (this.#options.lookup ?? dns.default.lookup)(host, this.family, (error: Error | null, address: string) => {
      if (this.phase !== "closed") done(error, address);
    });
  }

  /** Finds the address to send to. It fails if that is blocked. */
  findPeer(host: string, done: Found): void {
    if (this.#options.lookup || !isIP(host)) {
      return this.#lookup(host, (error, address) => done(error ?? this.refusal(address), address));
    }
    nextTick(() => this.phase !== "closed" && done(this.refusal(host), host));
  }

  refusal(address: string): Error | null {
    return this.#blocks("sendBlockList", address) ? errors.blocked(address) : null;
  }

  #blocks(list: "receiveBlockList" | "sendBlockList", address: string): boolean {
    return Boolean(this.#options[list]?.check(address, `ipv${isIP(address)}`));
  }

  #request(address: string, port: number): BindRequest {
    const { reuseAddr = false, reusePort = false, ipv6Only = false } = this.#options;
    return { family: this.family, address, port, reuseAddr, reusePort, ipv6Only };
  }

  bind(host: string, port: number, exclusive: boolean): void {
    this.phase = "binding";
    this.#lookup(host, (error, address) => {
      if (error) return this.#fail(error);
      const request = this.#request(address, port);
      if (!sharing.bind || exclusive || request.reusePort) return this.#finish(() => bindDatagrams(request));
      sharing.bind(this.#socket, request, (failure, fd) => {
        if (this.phase === "closed") return void (failure || op_net("close", fd!));
        if (failure) this.#fail(failure);
        else this.#finish(() => fd!);
      });
    });
  }

  /** Throws if it fails. */
  bindNow(address: string, port: number): void {
    this.#open(bindDatagrams(this.#request(address, port)));
    nextTick(() => this.phase === "bound" && this.#socket.emit("listening"));
  }

  /** Takes over a descriptor that is already bound. */
  adopt(fd: number): void {
    const type = getOption(fd, SO_TYPE);
    if (type !== SOCK_DGRAM) throw errors.invalidFdType(type > 0 ? "TCP" : "UNKNOWN");
    const status = adopt(fd);
    if (typeof status === "number") throw errors.brief(status, "open");
    this.#open(fd);
    this.#socket.emit("listening");
  }

  #finish(bind: () => number): void {
    try {
      this.#open(bind());
    } catch (error) {
      return this.#fail(error as Error);
    }
    this.#socket.emit("listening");
    for (const job of this.postponed.splice(0)) if (this.phase === "bound") job();
  }

  #fail(error: Error): void {
    this.phase = "unbound";
    this.postponed = [];
    this.#socket.emit("error", error);
  }

  #open(fd: number): void {
    const socket = this.#socket;
    const onMessage = (data: Buffer, { address, family, port }: AddressInfo) => {
      if (this.#blocks("receiveBlockList", address)) return;
      socket.emit("message", data as Buffer<ArrayBuffer>, { address, family, port, size: data.length });
    };
    this.datagrams = new Datagrams(fd, onMessage, (error) => socket.emit("error", error));
    this.datagrams.watcher.referenced = this.referenced;
    this.phase = "bound";
    const { recvBufferSize, sendBufferSize } = this.#options;
    if (recvBufferSize) socket.setRecvBufferSize(recvBufferSize);
    if (sendBufferSize) socket.setSendBufferSize(sendBufferSize);
  }

  close(): void {
    this.requireRunning();
    this.phase = "closed";
    this.datagrams?.close();
    this.datagrams = undefined;
    nextTick(() => this.#socket.emit("close"));
  }
}
