// `https.Server`: a `tls.Server` whose secure connections are served as an `http.Server`'s are.

import { validateObject } from "../../base/validate.ts";
import { captureRejectionSymbol } from "../events/emitter.ts";
import { connectionListener, Server as HttpServer, serveHttp } from "../http/server.ts";
import type { Options } from "../stream/side.ts";
import { type Callback, defineMembers, inherit, isInstance, type StreamLike } from "../stream/stream.ts";
import { Server as TlsServer } from "../tls/server.ts";

export const Server = function Server(this: HttpServer, given?: Options | Callback, listener?: Callback): unknown {
  if (!isInstance(this, Server)) return Reflect.construct(Server, [given, listener]);
  if (typeof given === "function") [given, listener] = [undefined, given as Callback];
  const options: Options = given ?? {};
  validateObject(options, "options");
  const ALPNProtocols = options.ALPNProtocols ?? (options.ALPNCallback ? undefined : ["http/1.1"]);
  TlsServer.call(this, { noDelay: true, ...options, ALPNProtocols, allowHalfOpen: true }, connectionListener as never);
  serveHttp(this, options, listener);
  this.on("tlsClientError", (error, socket) => this.emit("clientError", error, socket));
} as unknown as typeof HttpServer;

inherit(Server, TlsServer);

const { constructor: _, ...members } = Object.getOwnPropertyDescriptors<StreamLike>(HttpServer.prototype);
Object.defineProperties(Server.prototype, members);

defineMembers(Server.prototype, {
  [captureRejectionSymbol](error: unknown, event: string, ...args: unknown[]) {
    const owner: StreamLike = event === "request" ? HttpServer : TlsServer;
    owner.prototype[captureRejectionSymbol].call(this, error, event, ...args);
  },
});
