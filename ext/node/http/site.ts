// What a server keeps out of the program's sight: its connections, and the settings that they share.

import { op_now } from "ext:ops";
import { setInterval, type Timeout } from "../../event_loop/timers.ts";
import type { StreamLike } from "../stream/stream.ts";
import { Connection } from "./connection.ts";
import { IncomingMessage } from "./incoming.ts";
import { joinedKeys } from "./outgoing.ts";
import { ServerResponse } from "./response.ts";
import type { Sender } from "./sender.ts";
import type { Server } from "./server.ts";
import { leniencyOf, STRICT } from "./syntax.ts";

export class Site {
  readonly server: Server;
  readonly Request: typeof IncomingMessage;
  readonly Response: typeof ServerResponse;
  readonly responseOptions: object;
  readonly skipsEmptyBodies: boolean;
  readonly connections = new Set<Connection>();
  readonly #joined: Set<string> | undefined;
  readonly #lenient: boolean;
  /** Runs while there are connections. */
  #sweeper: Timeout | undefined = undefined;
  #keepAlive = { timeout: 0, limit: 0, lines: "" };

  constructor(server: Server, options: Record<string, any>) {
    const { highWaterMark, rejectNonStandardBodyWrites } = options;
    this.server = server;
    this.Request = options.IncomingMessage ?? IncomingMessage;
    this.Response = options.ServerResponse ?? ServerResponse;
    this.responseOptions = { highWaterMark, rejectNonStandardBodyWrites };
    this.skipsEmptyBodies = options.optimizeEmptyRequests === true;
    this.#joined = joinedKeys(options.uniqueHeaders);
    this.#lenient = leniencyOf(server) !== STRICT;
  }

  add(socket: StreamLike): void {
    this.connections.add(new Connection(this, socket));
    this.#sweeper ??= setInterval(() => {
      const now = op_now();
      for (const connection of this.connections) connection.checkDeadlines(now);
    }, this.server.connectionsCheckingInterval).unref();
  }

  remove(connection: Connection): void {
    this.connections.delete(connection);
    if (this.connections.size > 0) return;
    this.#sweeper?.close();
    this.#sweeper = undefined;
  }

  /** Gives a response the server's settings. */
  prepare(sender: Sender): void {
    const { keepAliveTimeout: timeout, maxRequestsPerSocket: limit } = this.server;
    if (timeout !== this.#keepAlive.timeout || limit !== this.#keepAlive.limit) {
      const hint = [`Keep-Alive: timeout=${Math.floor(timeout / 1000)}`, limit > 0 ? `, max=${Math.trunc(limit)}` : ""];
      const lines = timeout > 0 ? ["Connection: keep-alive\r\n", ...hint, "\r\n"].join("") : "";
      this.#keepAlive = { timeout, limit, lines };
    }
    sender.keepAliveLines = this.#keepAlive.lines;
    sender.joined = this.#joined;
    sender.lenient = this.#lenient;
  }
}
