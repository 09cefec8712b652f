// `node:https`.

import { defineLazy } from "../base/lazy.ts";
import { ClientRequest, readArguments } from "./http/request.ts";
import { Agent } from "./https/agent.ts";
import defer * as server from "./https/server.ts";

function request(input: unknown, more?: unknown, last?: unknown): ClientRequest {
  const [options, callback] = readArguments(input, more, last);
  return new ClientRequest({ ...options, _defaultAgent: https.globalAgent }, callback);
}

function createServer(...args: ConstructorParameters<typeof server.Server>) {
  return new server.Server(...args);
}

const https = {
  Agent,
  globalAgent: new Agent({ keepAlive: true, scheduling: "lifo", timeout: 5000 }),
  createServer,
  request,
  get: (input: unknown, options?: unknown, callback?: unknown) => request(input, options, callback).end(),
};

defineLazy(https, "Server", () => server.Server);

export default https;
