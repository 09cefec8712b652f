// Moving a socket or a server to another thread. In the message, its descriptor is owned by a
// buffer, so that it is closed if nobody receives it.

import { op_net } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import type { PlatformType } from "../../base/platform_object.ts";
import defer * as bound from "./bound_socket.ts";
import { CONNECTION } from "./connection.ts";
import { DescriptorStream } from "./descriptor_stream.ts";
import { ADOPT } from "./handle.ts";
import defer * as listeners from "./listener.ts";
import defer * as servers from "./server.ts";
import defer * as sockets from "./socket.ts";

type Parcel = [cell: ArrayBuffer, options: object];

function parcel(fd: number, options: object = {}): { data: Parcel; ports: object[] } {
  const cell = op_net("release", fd);
  return { data: [cell, options], ports: [cell] };
}

const claim = (cell: ArrayBuffer): number => op_net("claim", new Uint8Array(cell));

function refuse(name: string): never {
  const message =
    `net.${name} cannot be transferred in its current state; it must be a freshly created or accepted handle ` +
    "that has not started reading and has no pending writes";
  throw codedError(Error, "ERR_WORKER_HANDLE_NOT_TRANSFERABLE", message);
}

export const socketType: PlatformType<sockets.Socket, Parcel> = {
  name: "Socket",
  canTransfer({ _handle: handle, connecting, writableEnded, writableLength }) {
    const isFresh = handle instanceof DescriptorStream && handle.isSocket && handle.fd > 2 && handle.bytesRead === 0;
    return (isFresh && !connecting && !writableEnded && writableLength === 0) || refuse("Socket");
  },
  transfer(socket) {
    const { noDelay } = socket[CONNECTION];
    const fd = (socket._handle as DescriptorStream).release();
    socket.destroy();
    return parcel(fd, { allowHalfOpen: socket.allowHalfOpen, noDelay });
  },
  revive: ([cell, options]) => new sockets.Socket({ ...options, handle: new DescriptorStream(claim(cell)) }),
};

export const serverType: PlatformType<servers.Server, Parcel> = {
  name: "Server",
  // The file of a Unix socket would stay with this thread.
  canTransfer: ({ _handle: handle }) =>
    (handle instanceof listeners.Listener && handle.localAddress() !== undefined) || refuse("Server"),
  transfer(server) {
    const { allowHalfOpen, pauseOnConnect, noDelay, keepAlive, highWaterMark, blockList } = server;
    const options = { allowHalfOpen, pauseOnConnect, noDelay, keepAlive, highWaterMark, blockList };
    const fd = (server._handle as listeners.Listener).release();
    server._handle = null;
    return parcel(fd, { ...options, keepAliveInitialDelay: server.keepAliveInitialDelay * 1000 });
  },
  revive: ([cell, options]) => new servers.Server(options).listen({ fd: claim(cell), exclusive: true }),
};

export const boundSocketType: PlatformType<bound.BoundSocket, Parcel> = {
  name: "BoundSocket",
  canTransfer: (socket) => (socket.fd() >= 0 && !socket.isPipe) || refuse("BoundSocket"),
  transfer: (socket) => parcel(socket[ADOPT]().fd),
  revive: ([cell]) => bound.BoundSocket.over(claim(cell)),
};
