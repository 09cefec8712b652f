// `node:net`. Many programs want only `isIP`, so the sockets, and streams with them, load when first used.

import { defineLazy } from "../base/lazy.ts";
import { validateBoolean } from "../base/validate.ts";
import { normalizeArguments } from "./net/arguments.ts";
import { autoSelect, toAttemptTimeout } from "./net/auto_select.ts";
import defer * as blockList from "./net/block_list.ts";
import defer * as boundSocket from "./net/bound_socket.ts";
import { isIP, isIPv4, isIPv6 } from "./net/ip.ts";
import defer * as server from "./net/server.ts";
import defer * as socket from "./net/socket.ts";
import defer * as socketAddress from "./net/socket_address.ts";

function connect(...args: unknown[]): socket.Socket {
  return socket.connect(...args);
}

function createServer(...args: ConstructorParameters<typeof server.Server>): server.Server {
  return new server.Server(...args);
}

const net = {
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4,
  isIPv6,
  getDefaultAutoSelectFamily: (): boolean => autoSelect.enabled,
  setDefaultAutoSelectFamily(value: unknown): void {
    validateBoolean(value, "value");
    autoSelect.enabled = value;
  },
  getDefaultAutoSelectFamilyAttemptTimeout: (): number => autoSelect.attemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout(value: unknown): void {
    autoSelect.attemptTimeout = toAttemptTimeout(value, "value");
  },
  _normalizeArgs: normalizeArguments,
};

defineLazy(net, "BlockList", () => blockList.BlockList);
defineLazy(net, "BoundSocket", () => boundSocket.BoundSocket);
defineLazy(net, "Server", () => server.Server);
defineLazy(net, "Socket", () => socket.Socket);
defineLazy(net, "SocketAddress", () => socketAddress.SocketAddress);
defineLazy(net, "Stream", () => socket.Socket);

export default net;
