// `https.Agent`.

import { Agent as HttpAgent } from "../http/agent.ts";
import type { Options } from "../stream/side.ts";
import { defineMembers, inherit, isInstance } from "../stream/stream.ts";
import tls from "../tls.ts";

/** A connection serves only requests that agree on these, which are in the order of Node's names. */
const NAMING = `ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername minVersion maxVersion
secureProtocol crl honorCipherOrder ecdhCurve dhparam secureOptions sessionIdContext sigalgs privateKeyIdentifier
privateKeyEngine`.split(/\s/);

const serials = new WeakMap<object, number>();
let lastSerial = 0;

/** Tells apart values that have no text of their own. */
function serialOf(value: object): number {
  if (!serials.has(value)) serials.set(value, ++lastSerial);
  return serials.get(value)!;
}

export const Agent = function Agent(this: HttpAgent, options?: Options): unknown {
  if (!isInstance(this, Agent)) return Reflect.construct(Agent, [options]);
  Reflect.apply(HttpAgent, this, [options]);
  this.defaultPort = options?.defaultPort || 443;
  this.protocol = options?.protocol || "https:";
} as unknown as typeof HttpAgent;

inherit(Agent, HttpAgent);

defineMembers(Agent.prototype, {
  createConnection(...args: unknown[]) {
    const [port, host] = args;
    const options = args.find((arg) => typeof arg === "object" && arg !== null) as Options | undefined;
    const place = { ...(typeof port === "number" && { port }), ...(typeof host === "string" && { host }) };
    return tls.connect({ ...options, ...place });
  },

  getName(options: Options = {}) {
    const shown: Options = { ...options, sigalgs: JSON.stringify(options.sigalgs) };
    if (options.servername === options.host) shown.servername = undefined;
    const parts = [HttpAgent.prototype.getName.call(this, options), ...NAMING.map((name) => shown[name])];
    for (const object of [options.secureContext, options.checkServerIdentity]) {
      if (Object(object) === object) parts.push(`#${serialOf(object)}`);
    }
    if (options.allowPartialTrustChain) parts.push("partial");
    return parts.join(":");
  },
});
