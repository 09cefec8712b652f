// `node:http`.

import { lacking } from "../base/errors.ts";
import { validateInteger } from "../base/validate.ts";
import { Agent, defaults } from "./http/agent.ts";
import { IncomingMessage } from "./http/incoming.ts";
import { METHODS, STATUS_CODES } from "./http/names.ts";
import { OutgoingMessage } from "./http/outgoing.ts";
import { ClientRequest } from "./http/request.ts";
import { ServerResponse } from "./http/response.ts";
import { connectionListener, Server } from "./http/server.ts";
import { maxHeaderSize } from "./http/syntax.ts";
import { isText, isToken, validateHeaderName, validateHeaderValue } from "./http/validation.ts";

const request = (input: unknown, options?: unknown, callback?: unknown) => new ClientRequest(input, options, callback);

export default {
  _connectionListener: connectionListener,
  METHODS,
  STATUS_CODES,
  Agent,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer: (...args: ConstructorParameters<typeof Server>) => new Server(...args),
  request,
  get: (input: unknown, options?: unknown, callback?: unknown) => request(input, options, callback).end(),
  isValidHeaderName: isToken,
  isValidHeaderValue: (value: unknown) => isText(value),
  validateHeaderName,
  validateHeaderValue: (name: string, value: unknown) => validateHeaderValue(name, value),
  /** Parsers are not pooled, so none is ever idle. */
  setMaxIdleHTTPParsers: (max: number) => validateInteger(max, "max", 1),
  ...lacking("http", "setGlobalProxyFromEnv"),
  maxHeaderSize,

  get globalAgent(): Agent {
    return defaults.agent;
  },
  set globalAgent(agent) {
    defaults.agent = agent;
  },
};
