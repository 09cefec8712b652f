// `tls.connect`.

import { invalidArgValue } from "../../base/errors.ts";
import { validateFunction, validateString } from "../../base/validate.ts";
import { supervisor } from "../../event_loop/supervisor.ts";
import { normalizeArguments } from "../net/arguments.ts";
import { isIP } from "../net/ip.ts";
import process from "../process.ts";
import type { Options } from "../stream/side.ts";
import defer * as tls from "../tls.ts";
import type { ClientHandshake } from "./handshake.ts";
import { HANDSHAKE, TLSSocket } from "./socket.ts";

let hasWarned = false;

function rejectsByDefault(): boolean {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== "0") return true;
  if (!hasWarned) {
    const setting = "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0'";
    supervisor.warn(
      `${setting} makes TLS connections and HTTPS requests insecure by disabling certificate verification.`,
      "Warning",
    );
  }
  hasWarned = true;
  return false;
}

export function connect(...args: unknown[]): TLSSocket {
  const [place, callback] = normalizeArguments(args);
  const extra = args.slice(1, 3).find((arg) => typeof arg === "object" && arg !== null);
  // Through the module, whose functions programs replace.
  const { checkServerIdentity, createSecureContext } = tls.default;
  const options: Options = { checkServerIdentity, rejectUnauthorized: rejectsByDefault(), ...place, ...extra };
  const { socket: transport, servername } = options;
  validateFunction(options.checkServerIdentity, "options.checkServerIdentity");
  if (servername) validateString(servername, "options.servername");
  if (isIP(servername)) {
    throw invalidArgValue(
      "options.servername",
      servername,
      "Setting the TLS ServerName to an IP address is not permitted.",
    );
  }
  const socket = new TLSSocket(transport, {
    ...options,
    isServer: false,
    secureContext: options.secureContext || createSecureContext(options),
    rejectUnauthorized: options.rejectUnauthorized !== false,
  });
  (socket[HANDSHAKE] as ClientHandshake).checkIdentity = () =>
    options.checkServerIdentity(
      servername || options.host || transport?._host || "localhost",
      socket.getPeerCertificate(true),
    );
  if (callback) socket.once("secureConnect", callback);
  if (transport) {
    socket._start();
  } else {
    if (options.timeout) socket.setTimeout(options.timeout);
    socket.connect(options as never);
  }
  return socket;
}
