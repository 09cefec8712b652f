// Making a connection: finding the host's addresses, and trying them in turn.

import { op_net } from "ext:ops";
import { codedError, invalidArgType } from "../../base/errors.ts";
import { validateBoolean, validateFunction, validateNumber, validateString } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { setTimeout } from "../../event_loop/timers.ts";
import { channel } from "../diagnostics_channel/channel.ts";
import defer * as dns from "../dns.ts";
import type { Options } from "../stream/side.ts";
import { autoSelect, toAttemptTimeout } from "./auto_select.ts";
import { CONNECTION, type Socket } from "./connection.ts";
import { DescriptorStream } from "./descriptor_stream.ts";
import defer * as errors from "./errors.ts";
import { isIP, toPort } from "./ip.ts";
import { SO_REUSEADDR } from "./options.ts";

const ETIMEDOUT = -110;
const EISCONN = -106;
const EALREADY = -114;

const clientSockets = channel("net.client.socket");

/** An IP address with its family, or a path with family 0. */
interface Target {
  address: string;
  family: 0 | 4 | 6;
}

export function connect(socket: Socket, options: Options): void {
  if (clientSockets.hasSubscribers) clientSockets.publish({ socket });
  const { path } = options;
  if (path) validateString(path, "options.path");
  const host = path ? undefined : new Host(socket, options);
  if (socket.destroyed) socket._undestroy();
  if (socket.connecting || socket._handle) {
    const error = errors.atAddress(socket.connecting ? EALREADY : EISCONN, "connect", path || host!.name, host?.port);
    return nextTick(() => socket.destroy(error));
  }
  const connection = socket[CONNECTION];
  socket.connecting = true;
  connection.generation++;
  connection.touch();
  if (host) return host.start();
  attempt(socket, { address: path, family: 0 }, undefined, (error) =>
    error ? socket.destroy(error) : connection.established(),
  );
}

/** Gives `socket` a new handle and connects that. `done` is not called if the handle is closed first. */
function attempt(socket: Socket, target: Target, host: Host | undefined, done: (error?: Error) => void): void {
  const { address, family } = target;
  const port = host?.port;
  const connection = socket[CONNECTION];
  const fd = connection.bound?.release() ?? op_net("socket", family, false);
  connection.bound = undefined;
  if (fd < 0) return done(errors.atAddress(fd, "connect", address, port));
  const stream = new DescriptorStream(fd);
  connection.attach(stream);
  if (host && (host.localAddress || host.localPort)) {
    const local = host.localAddress || (family === 4 ? "0.0.0.0" : "::");
    stream.setOption(SO_REUSEADDR, true);
    const status = op_net("bind", fd, local, host.localPort ?? 0);
    if (status < 0) return done(errors.atAddress(status, "bind", local, host.localPort));
  }
  stream.connect(address, port, (status) =>
    done(status < 0 ? errors.atAddress(status, "connect", address, port) : undefined),
  );
}

/** One call of `connect` with a host and a port. */
class Host {
  readonly name: string;
  readonly port: number;
  readonly localAddress: string | undefined;
  readonly localPort: number | undefined;
  readonly #socket: Socket;
  readonly #options: Options;
  readonly #family: unknown;
  readonly #triesAll: boolean;
  readonly #attemptTimeout: number;
  #generation = 0;

  constructor(socket: Socket, options: Options) {
    const { port, localAddress, localPort, autoSelectFamily, autoSelectFamilyAttemptTimeout: timeout } = options;
    this.#socket = socket;
    this.#options = options;
    validateString((this.name = options.host || "localhost"), "options.host");
    if (localAddress && !isIP(localAddress)) throw errors.invalidAddress(localAddress);
    if (localPort) validateNumber(localPort, "options.localPort");
    this.localAddress = localAddress;
    this.localPort = localPort ? toPort(localPort, "options.localPort") : undefined;
    if (port !== undefined && typeof port !== "number" && typeof port !== "string") {
      throw invalidArgType("options.port", ["number", "string"], port);
    }
    this.port = toPort(port ?? 0);
    const automatic = autoSelectFamily ?? autoSelect.enabled;
    validateBoolean(automatic, "options.autoSelectFamily");
    const reserved = socket[CONNECTION].bound?.localAddress();
    this.#family = reserved ? isIP(reserved.address) : options.family;
    this.#triesAll = automatic && this.#family !== 4 && this.#family !== 6 && !localAddress;
    this.#attemptTimeout = toAttemptTimeout(
      timeout ?? autoSelect.attemptTimeout,
      "options.autoSelectFamilyAttemptTimeout",
    );
    if (!isIP(this.name) && (options.lookup ?? null) !== null) validateFunction(options.lookup, "options.lookup");
  }

  get #wanted(): boolean {
    return this.#generation === this.#socket[CONNECTION].generation;
  }

  start(): void {
    this.#generation = this.#socket[CONNECTION].generation;
    const literal = isIP(this.name);
    const connectToLiteral = () => this.#try([{ address: this.name, family: literal }], []);
    if (literal) return this.#socket[CONNECTION].bound ? connectToLiteral() : nextTick(connectToLiteral);
    const [family, { lookup }] = [this.#family, this.#options];
    const hints = this.#options.hints || (family === 4 || family === 6 ? 0 : dns.default.ADDRCONFIG);
    Object.assign(this.#socket, { _host: this.name });
    // Through the module, whose function programs replace to add a cache.
    (lookup ?? dns.default.lookup)(
      this.name,
      this.#triesAll ? { family, hints, all: true } : { family, hints },
      (error: Error | null, found: any, foundFamily: number) =>
        this.#onLookup(error, this.#triesAll && !error ? found : [{ address: found, family: foundFamily }]),
    );
  }

  #onLookup(error: Error | null, found: Target[]): void {
    const socket = this.#socket;
    const all = Array.isArray(found) ? found : [];
    for (const { address, family } of all) {
      if (this.#wanted) socket.emit("lookup", error, address, family, this.name);
    }
    if (!this.#wanted) return;
    const isSound = ({ address, family }: Target) =>
      typeof address === "string" && isIP(address) && (family === 4 || family === 6);
    const targets = error ? [] : alternate(all.filter(isSound));
    if (targets.length === 0) return nextTick(() => socket.destroy(error ?? this.#unsound(all[0])));
    if (targets.length > 1) Object.assign(socket, { autoSelectFamilyAttemptedAddresses: [] });
    socket[CONNECTION].touch();
    this.#try(targets, []);
  }

  #unsound({ address, family }: Partial<Target> = {}): Error {
    if (typeof address !== "string" || !isIP(address)) return errors.invalidAddress(address);
    const { name: host, port } = this;
    const message = `Invalid address family: ${family} ${host}:${port}`;
    return Object.assign(codedError(RangeError, "ERR_INVALID_ADDRESS_FAMILY", message), { host, port });
  }

  /** Tries the first target that has not failed. */
  #try(targets: Target[], failures: Error[]): void {
    if (!this.#wanted) return;
    const socket = this.#socket;
    const connection = socket[CONNECTION];
    if (failures.length === targets.length) return void socket.destroy(combine(failures));
    socket._handle?.close();
    socket._handle = null;
    const target = targets[failures.length]!;
    const { address, family } = target;
    const next = (error: Error) => this.#try(targets, [...failures, error]);
    if (connection.blockList?.check(address, family === 4 ? "ipv4" : "ipv6")) return next(errors.blocked(address));
    socket.emit("connectionAttempt", address, this.port, family);
    if (!this.#wanted) return;
    if (targets.length > 1) socket.autoSelectFamilyAttemptedAddresses.push(`${address}:${this.port}`);
    const giveUp = () => {
      if (this.#wanted) socket.emit("connectionAttemptTimeout", address, this.port, family);
      next(errors.atAddress(ETIMEDOUT, "connect", address, this.port));
    };
    const isLast = failures.length === targets.length - 1;
    const timer = isLast ? undefined : setTimeout(giveUp, this.#attemptTimeout).unref();
    attempt(socket, target, this, (error) => {
      timer?.close();
      if (!error) return connection.established();
      socket.emit("connectionAttemptFailed", address, this.port, family, error);
      next(error);
    });
  }
}

/** Takes from each family in turn, starting with that of the first, and leaves out repeats (RFC 8305). */
function alternate(targets: Target[]): Target[] {
  const distinct = new Map(targets.map((target) => [target.address, target])).values();
  const [first = [], second = []] = Map.groupBy(distinct, ({ family }) => family).values();
  const pairs = Array.from({ length: Math.max(first.length, second.length) }, (_, i) => [first[i], second[i]]);
  return pairs.flat().filter((target) => target !== undefined);
}

function combine(failures: NodeJS.ErrnoException[]): Error {
  return failures.length === 1
    ? failures[0]!
    : Object.assign(new AggregateError(failures), { code: failures[0]!.code });
}
