// Servers and sockets that are sent to another process. A server goes on counting the connections that it has
// sent to a child, by asking the child.

import { op_net } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { CONNECTION } from "../net/connection.ts";
import { DescriptorStream } from "../net/descriptor_stream.ts";
import { Listener } from "../net/listener.ts";
import { getOption, type Option } from "../net/options.ts";
import { type Loan, lend, Server } from "../net/server.ts";
import { Socket } from "../net/socket.ts";
import process from "../process.ts";
import type { Done } from "./channel.ts";
import type { Ipc } from "./ipc.ts";
import defer * as dgram from "../dgram.ts";
import defer * as dgramState from "../dgram/state.ts";

const SO_ACCEPTCONN: Option = [1, 30];

interface Source {
  readonly fd: number;
  close(): void;
}

/** The connections of one server that a child has been sent. */
class Lent implements Loan {
  readonly counting: ((count: number) => void)[] = [];
  readonly settle: () => void;
  readonly #ask: (cmd: string) => void;

  constructor(server: Server, ask: (cmd: string) => void) {
    this.#ask = ask;
    this.settle = lend(server, this);
  }

  count(done: (count: number) => void): void {
    this.counting.push(done);
    this.#ask("NODE_SOCKET_GET_COUNT");
  }

  recall(): void {
    this.#ask("NODE_SOCKET_NOTIFY_CLOSE");
  }
}

const keys = new WeakMap<Server, string>();
let lastKey = 0;

function keyOf(server: Server): string {
  if (!keys.has(server)) keys.set(server, `${++lastKey}`);
  return keys.get(server)!;
}

/** All that one channel sends and receives beside its messages. */
export class Exchange {
  readonly #ipc: Ipc;
  // Each by the key of the server that accepted the connections.
  readonly #lent = new Map<string, Lent>();
  readonly #borrowed = new Map<string, { count: number; isRecalled: boolean }>();

  constructor(ipc: Ipc) {
    this.#ipc = ipc;
  }

  #tell(message: object): void {
    if (this.#ipc.target.connected) this.#ipc.channel.send(message);
  }

  /** With `owned`, `source` is closed once it has gone. */
  #post(msg: any, facts: object, source: Source | null, owned: boolean, done: Done): boolean {
    const { channel } = this.#ipc;
    if (source === null) return channel.send(msg, undefined, done);
    const enclosure = {
      get fd() {
        return source.fd;
      },
      release: () => owned && source.close(),
      onRefused() {
        // A cluster must hear of it, in order to try another worker.
        if (msg?.cmd === "NODE_CLUSTER") channel.send(msg);
        else
          process.emitWarning("Handle did not reach the receiving process correctly", "SentHandleNotReceivedWarning");
      },
    };
    return channel.send({ cmd: "NODE_HANDLE", ...facts, msg }, enclosure, done);
  }

  send(msg: unknown, handle: any, keepOpen: boolean, done: Done): boolean {
    const send = (facts: object, source: Source | null, owned = false) => this.#post(msg, facts, source, owned, done);
    if (handle instanceof Server) return send({ type: "net.Server" }, handle._handle);
    if (handle instanceof DescriptorStream || handle instanceof Listener) return send({ type: "net.Native" }, handle);
    if (!(handle instanceof Socket) && handle instanceof dgram.default.Socket) {
      const state = handle[dgramState.STATE];
      return send({ type: "dgram.Socket", dgramType: handle.type }, state.fd < 0 ? null : state);
    }
    // The keys of a TLS connection cannot go along.
    if (!(handle instanceof Socket) || (handle._handle && !(handle._handle instanceof DescriptorStream))) {
      throw codedError(TypeError, "ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent");
    }
    const stream = handle._handle;
    if (keepOpen || !stream) return send({ type: "net.Socket" }, stream);

    const isCounted = handle.server instanceof Server && this.#ipc.target !== (process as unknown);
    const key = isCounted ? keyOf(handle.server as Server) : undefined;
    const mayGoOn = send({ type: "net.Socket", key }, stream, true);
    if (key !== undefined) this.#lend(handle.server as Server, key);
    handle[CONNECTION].detach();
    // Its reader, such as an HTTP server, would otherwise wait for it for ever.
    if (handle.listenerCount("data") > 0) handle.destroy();
    return mayGoOn;
  }

  #lend(server: Server, key: string): void {
    if (!this.#lent.has(key)) this.#lent.set(key, new Lent(server, (cmd) => this.#tell({ cmd, key })));
  }

  receive({ type, key, dgramType }: any, fd: number): unknown {
    if (type === "dgram.Socket") return dgram.default.createSocket(dgramType).bind({ fd, exclusive: true });
    if (type === "net.Server") return new Server().listen(new Listener({ fd }));
    if (type !== "net.Socket") {
      op_net("adopt", fd);
      return getOption(fd, SO_ACCEPTCONN) > 0 ? new Listener({ fd }) : new DescriptorStream(fd);
    }
    const socket = new Socket({ fd });
    if (key !== undefined) {
      const borrowed = this.#borrowed.get(key) ?? { count: 0, isRecalled: false };
      this.#borrowed.set(key, borrowed);
      borrowed.count++;
      socket[CONNECTION].onDestroy = () => {
        if (--borrowed.count > 0) return;
        this.#borrowed.delete(key);
        if (borrowed.isRecalled) this.#tell({ cmd: "NODE_SOCKET_ALL_CLOSED", key });
      };
    }
    return socket;
  }

  /** Returns whether the message was about connections that changed hands. */
  onMessage(message: any): boolean {
    const key = message?.key;
    switch (message?.cmd) {
      case "NODE_SOCKET_GET_COUNT":
        this.#tell({ cmd: "NODE_SOCKET_COUNT", key, count: this.#borrowed.get(key)?.count ?? 0 });
        return true;
      case "NODE_SOCKET_COUNT":
        this.#lent.get(key)?.counting.shift()?.(message.count);
        return true;
      case "NODE_SOCKET_NOTIFY_CLOSE":
        if (this.#borrowed.has(key)) this.#borrowed.get(key)!.isRecalled = true;
        else this.#tell({ cmd: "NODE_SOCKET_ALL_CLOSED", key });
        return true;
      case "NODE_SOCKET_ALL_CLOSED":
        this.#settle(key);
        return true;
      default:
        return false;
    }
  }

  #settle(key: string): void {
    const lent = this.#lent.get(key);
    this.#lent.delete(key);
    for (const done of lent?.counting ?? []) nextTick(done, 0);
    lent?.settle();
  }

  onClose(): void {
    for (const key of this.#lent.keys()) this.#settle(key);
  }
}
