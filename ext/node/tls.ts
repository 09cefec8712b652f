// `node:tls`, on rustls. Only TLS 1.2 and 1.3 exist, and sessions are neither resumed nor renegotiated.

import { defineLazy } from "../base/lazy.ts";
import type { Options } from "./stream/side.ts";
import { defaults, SUITES } from "./tls/algorithms.ts";
import defer * as client from "./tls/connect.ts";
import defer * as contexts from "./tls/context.ts";
import defer * as peer from "./tls/peer.ts";
import defer * as roots from "./tls/roots.ts";
import defer * as server from "./tls/server.ts";
import defer * as socket from "./tls/socket.ts";

function connect(...args: unknown[]): socket.TLSSocket {
  return client.connect(...args);
}

function createServer(...args: ConstructorParameters<typeof server.Server>): server.Server {
  return new server.Server(...args);
}

const tls = Object.assign(defaults, {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  connect,
  createServer,
  createSecureContext: (options?: Options): contexts.SecureContext => new contexts.SecureContext(options),
  checkServerIdentity: (hostname: unknown, cert: Options): Error | undefined =>
    peer.checkServerIdentity(hostname, cert),
  getCiphers: (): string[] => SUITES.map(({ name }) => name.toLowerCase()).sort(),
  getCACertificates: (type?: unknown): readonly string[] => roots.getCACertificates(type),
  setDefaultCACertificates: (certs: unknown): void => roots.setDefaultCACertificates(certs),
});

defineLazy(tls, "SecureContext", () => contexts.SecureContext);
defineLazy(tls, "Server", () => server.Server);
defineLazy(tls, "TLSSocket", () => socket.TLSSocket);
Object.defineProperty(tls, "rootCertificates", { get: () => roots.getCACertificates("bundled"), enumerable: true });

export default tls;
