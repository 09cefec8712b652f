// A worker: it gets its servers' sockets from the primary, and closes them before it leaves.

import { op_net } from "ext:ops";
import type { Connected } from "../child_process/ipc.ts";
import type { Handle } from "../net/handle.ts";
import type { AddressInfo } from "../net/ip.ts";
import type { Acceptor, ListenRequest } from "../net/listener.ts";
import type { Server } from "../net/server.ts";
import { type BindRequest, sharing } from "../net/sharing.ts";
import process from "../process.ts";
import { Hold } from "../../event_loop/liveness.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { cluster, Worker } from "./common.ts";
import { Link } from "./link.ts";
import defer * as dgram from "../dgram/state.ts";
import defer * as errors from "../net/errors.ts";
import defer * as ip from "../net/ip.ts";
import defer * as path from "../path/posix.ts";

type Owner = Server | dgram.Socket;

/** A socket that the primary has opened, or has been asked to. */
interface Share {
  /** Once it is open. */
  owner?: Owner;
  onConnection?: (connection: Handle) => void;
}

const EMFILE = -24;

const shares = new Map<string, Share>();
let link: Link;
let worker: Worker;

function release(key: string): void {
  if (shares.delete(key)) link.tell("close", { key });
}

/**
 * Returns the socket's key. The first socket that each worker opens at a place is the same one, and so is the
 * second, which matters at port 0.
 */
function open(
  owner: Owner,
  request: { listen: ListenRequest } | { bind: BindRequest },
  addressType: number | string,
  done: (error: Error | null, opened?: { key: string; local?: AddressInfo; socket: any }) => void,
): string {
  const { address, port, path: file, fd }: ListenRequest = "listen" in request ? request.listen : request.bind;
  const keyAt = (index: number) => JSON.stringify([addressType, file ?? address, port, fd, index]);
  let index = 0;
  while (shares.has(keyAt(index))) index++;
  const key = keyAt(index);
  const share: Share = {};
  shares.set(key, share);
  link.ask("open", { key, ...request }, ({ errno, local, isDealt }, socket) => {
    if (worker.exitedAfterDisconnect) return socket?.close();
    if (!isDealt && socket === undefined) {
      if (shares.get(key) === share) release(key);
      return done(errors.atAddress(errno ?? EMFILE, "bind", file ?? address ?? null, port));
    }
    share.owner = owner;
    // Queued, so that the program's own listeners have been told by the time that the primary's are.
    nextTick(nextTick, () => {
      if (shares.get(key) !== share) return;
      worker.state = "listening";
      link.tell("listening", { address: { addressType, address: file ?? address, port: local?.port ?? -1, fd } });
    });
    done(null, { key, local, socket });
  });
  return key;
}

/** Stands in for a socket on which the primary accepts. */
function dealtBy(key: string, local: AddressInfo | undefined): Acceptor {
  const hold = new Hold();
  return {
    fd: -1,
    get referenced() {
      return hold.referenced;
    },
    set referenced(referenced) {
      hold.referenced = referenced;
    },
    start(onConnection) {
      hold.active = true;
      shares.get(key)!.onConnection = onConnection;
    },
    localAddress: () => local && { ...local },
    close() {
      hold.active = false;
    },
  };
}

sharing.listen = (server, request, done) => {
  const { path: file, address, fd } = request;
  const listen =
    file === undefined || file.startsWith("\0") ? request : { ...request, path: path.default.resolve(file) };
  const addressType = file !== undefined || fd !== undefined ? -1 : ip.isIP(address ?? "") || 4;
  open(server as Owner, { listen }, addressType, (error, opened) => {
    if (opened === undefined) return done(error);
    const acceptor: Acceptor = opened.socket ?? dealtBy(opened.key, opened.local);
    // Taking the socket over has reset its backlog.
    if (opened.socket && request.backlog) op_net("listen", acceptor.fd, request.backlog);
    const close = acceptor.close.bind(acceptor);
    acceptor.close = () => {
      acceptor.close = close;
      close();
      release(opened.key);
    };
    done(null, acceptor);
  });
};

sharing.bind = (socket, bind, done) => {
  const owner = socket as dgram.Socket;
  const onClose = () => release(key);
  const key = open(owner, { bind }, `udp${bind.family}`, (error, opened) => {
    if (error) owner.off("close", onClose);
    done(error, opened?.socket.fd);
  });
  owner.once("close", onClose);
};

/** There is no `connection` if this process had no descriptor left for it. */
function onConnection({ key }: { key: string }, reply: (answer: object) => void, connection?: Handle): void {
  const share = shares.get(key);
  const server = share?.owner as (Server & { dropMaxConnection?: boolean }) | undefined;
  const isFull = server && server._connections >= (server.maxConnections ?? Infinity) && !server.dropMaxConnection;
  const taken = connection !== undefined && share?.onConnection !== undefined && !isFull;
  reply({ taken });
  if (taken) share.onConnection!(connection);
  else connection?.close();
}

function disconnectChannel(): void {
  if (process.connected) process.disconnect!();
}

/** Closes the shared sockets, and calls `done` once their connections have ended. */
function closeAll(done: () => void): void {
  worker.exitedAfterDisconnect = true;
  let waiting = 1;
  const oneLess = () => --waiting === 0 && done();
  for (const { owner } of shares.values()) {
    if (owner === undefined || ("send" in owner && owner[dgram.STATE]?.phase === "closed")) continue;
    waiting++;
    owner.close(oneLess);
  }
  oneLess();
}

const isLeaving = (): boolean => worker.state === "disconnecting" || worker.state === "destroying";

export function becomeWorker(id: number): void {
  worker = new Worker({ id, process, state: "online" });
  Object.assign(cluster, { isWorker: true, isMaster: false, isPrimary: false, worker });
  link = new Link(process as unknown as Connected, {
    connection: onConnection,
    disconnect: () => worker.exitedAfterDisconnect || closeAll(disconnectChannel),
  });
  process.once("disconnect", () => {
    worker.emit("disconnect");
    // The primary has gone, or has cut this worker off.
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  Object.assign(Worker.prototype, {
    disconnect(this: Worker) {
      if (isLeaving()) return this;
      this.state = "disconnecting";
      closeAll(() => link.ask("leaving", {}, disconnectChannel));
      return this;
    },

    destroy(this: Worker) {
      if (this.state === "destroying") return;
      this.exitedAfterDisconnect = true;
      if (!this.isConnected()) process.exit(0);
      this.state = "destroying";
      link.ask("leaving", {}, disconnectChannel);
      process.once("disconnect", () => process.exit(0));
    },
  });
  link.tell("online");
}
