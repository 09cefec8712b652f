// The sockets that the primary holds for its workers. Each is open for as long as a worker wants it.

import { op_net } from "ext:ops";
import { setTimeout } from "../../event_loop/timers.ts";
import { DescriptorStream } from "../net/descriptor_stream.ts";
import type { Handle } from "../net/handle.ts";
import { toAddressInfo } from "../net/ip.ts";
import { Listener, type ListenRequest } from "../net/listener.ts";
import type { BindRequest } from "../net/sharing.ts";
import path from "../path/posix.ts";
import type { Link, Reply } from "./link.ts";
import defer * as datagrams from "../dgram/datagrams.ts";

/** How long a worker that is full is passed over, in milliseconds. */
const RESPITE = 20;

export interface Request {
  key: string;
  listen?: ListenRequest;
  bind?: BindRequest;
}

/** Deals a listener's connections to its workers in turn. One that is too busy to answer misses its turns. */
class Dealer {
  readonly #key: string;
  readonly #members: Set<Link>;
  /** In the order of their turns. */
  readonly #idle = new Set<Link>();
  readonly #waiting = new Set<Handle>();
  /** The connection that each worker has yet to take or refuse. */
  readonly #offered = new Map<Link, Handle>();

  constructor(key: string, members: Set<Link>, listener: Listener) {
    this.#key = key;
    this.#members = members;
    listener.start((connection) => this.#queue(connection));
  }

  #queue(connection: Handle): void {
    if (this.#members.size === 0) return connection.close();
    this.#waiting.add(connection);
    this.#deal();
  }

  enlist(link: Link): void {
    if (this.#members.has(link) && !this.#offered.has(link)) this.#idle.add(link);
    this.#deal();
  }

  #deal(): void {
    for (const connection of this.#waiting) {
      const [link] = this.#idle;
      if (link === undefined) return;
      this.#idle.delete(link);
      this.#waiting.delete(connection);
      this.#offered.set(link, connection);
      link.ask("connection", { key: this.#key }, ({ taken }) => this.#onAnswer(link, taken), connection);
    }
  }

  #onAnswer(link: Link, taken: boolean): void {
    const connection = this.#offered.get(link);
    if (connection === undefined) return;
    this.#offered.delete(link);
    if (taken) {
      connection.close();
      this.enlist(link);
    } else {
      this.#queue(connection);
      setTimeout(() => this.enlist(link), RESPITE).unref();
    }
  }

  /** It may still answer for a connection that it was offered. */
  discharge(link: Link): void {
    this.#idle.delete(link);
    if (this.#members.size === 0) for (const connection of this.#waiting) connection.close();
  }

  /** A worker answers before it reads from a connection, so one without an answer is whole, and can go to another. */
  takeBack(link: Link): void {
    this.#onAnswer(link, false);
  }
}

interface Share {
  socket: Listener | DescriptorStream;
  members: Set<Link>;
  /** Without one, each worker has the socket itself, and the system chooses among them. */
  dealer?: Dealer;
}

const shares = new Map<string, Share>();
/** The dealers that may await each worker's answer, even after their sockets have closed. */
const dealersOf = new WeakMap<Link, Set<Dealer>>();

/** A socket's path has room for about 100 bytes. */
function shortest(file: string | undefined): string | undefined {
  if (!file?.startsWith("/")) return file;
  const relative = path.relative(".", file);
  return relative.length < file.length ? relative : file;
}

function open({ key, listen, bind }: Request, takesTurns: boolean): Share {
  const members = new Set<Link>();
  if (listen === undefined) return { socket: new DescriptorStream(datagrams.bindDatagrams(bind!)), members };
  const socket = new Listener({ ...listen, path: shortest(listen.path) });
  return { socket, members, dealer: takesTurns ? new Dealer(key, members, socket) : undefined };
}

export function join(link: Link, request: Request, takesTurns: boolean, reply: Reply): void {
  let share = shares.get(request.key);
  try {
    shares.set(request.key, (share ??= open(request, takesTurns)));
  } catch (error) {
    return reply({ errno: (error as NodeJS.ErrnoException).errno });
  }
  const { socket, members, dealer } = share;
  members.add(link);
  const local = toAddressInfo(op_net("localAddress", socket.fd));
  reply({ local, isDealt: dealer !== undefined }, dealer ? undefined : socket);
  if (dealer === undefined) return;
  dealersOf.set(link, (dealersOf.get(link) ?? new Set()).add(dealer));
  dealer.enlist(link);
}

export function leave(link: Link, key: string): void {
  const share = shares.get(key);
  if (!share?.members.delete(link)) return;
  share.dealer?.discharge(link);
  if (share.members.size > 0) return;
  shares.delete(key);
  share.socket.close();
}

/** Sends a worker no more connections. */
export function retire(link: Link): void {
  for (const key of shares.keys()) leave(link, key);
}

/** For a worker that will never answer again. */
export function leaveAll(link: Link): void {
  retire(link);
  for (const dealer of dealersOf.get(link) ?? []) dealer.takeBack(link);
  dealersOf.delete(link);
}
