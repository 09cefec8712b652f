// `net.BoundSocket`: an address that is reserved at once, for a server or a socket to take over.

import { op_net } from "ext:ops";
import { codedError, invalidArgValue } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { validateBoolean, validateObject, validateString } from "../../base/validate.ts";
import type { Options } from "../stream/side.ts";
import defer * as errors from "./errors.ts";
import { ADOPT, type Bound } from "./handle.ts";
import { type AddressInfo, isIP, toAddressInfo, toPort } from "./ip.ts";
import { bind } from "./listener.ts";
import { boundSocketType } from "./transfer.ts";

const ARRIVED = Symbol("arrived");

function reserve(options: Options): Bound {
  const { path, ipv6Only = false, reusePort = false, host = ipv6Only ? "::" : "0.0.0.0" } = options;
  if (path !== undefined) validateString(path, "options.path");
  validateBoolean(ipv6Only, "options.ipv6Only");
  validateBoolean(reusePort, "options.reusePort");
  validateString(host, "options.host");
  if (!isIP(host)) {
    const reason = "must be a numeric IP address; net.BoundSocket does not perform DNS resolution";
    throw invalidArgValue("options.host", host, reason);
  }
  const port = toPort(options.port ?? 0, "options.port");
  const fd = bind(path ?? host, { path, port, ipv6Only, reusePort });
  if (fd < 0) throw path === undefined ? errors.atAddress(fd, "bind", host, port) : errors.brief(fd, "bind");
  return { fd, path };
}

export class BoundSocket {
  #bound: Bound | undefined;
  readonly #isPipe: boolean;

  constructor(options: Options = {}) {
    validateObject(options, "options");
    this.#bound = ARRIVED in options ? (options[ARRIVED] as Bound) : reserve(options);
    this.#isPipe = this.#bound.path !== undefined;
    markPlatformObject(this, boundSocketType);
  }

  static over(fd: number): BoundSocket {
    return new BoundSocket({ [ARRIVED]: { fd } });
  }

  get #held(): Bound {
    if (this.#bound) return this.#bound;
    const message = "The bound socket has already been adopted by a server or socket";
    throw codedError(Error, "ERR_SOCKET_HANDLE_ADOPTED", message);
  }

  get isPipe(): boolean {
    return this.#isPipe;
  }

  address(): AddressInfo | string {
    return this.#held.path ?? toAddressInfo(op_net("localAddress", this.#held.fd))!;
  }

  fd(): number {
    return this.#held.fd;
  }

  close(): void {
    op_net("close", this[ADOPT]().fd);
  }

  [Symbol.dispose](): void {
    if (this.#bound) this.close();
  }

  [ADOPT](): Bound {
    const bound = this.#held;
    this.#bound = undefined;
    return bound;
  }
}
