// The built-in modules that programs can load. Each is read only when it is first asked for.

import defer * as host from "../host/host.ts";
import defer * as assert from "../node/assert.ts";
import defer * as assertStrict from "../node/assert/strict.ts";
import defer * as asyncHooks from "../node/async_hooks.ts";
import defer * as buffer from "../node/buffer.ts";
import defer * as childProcess from "../node/child_process.ts";
import defer * as cluster from "../node/cluster.ts";
import defer * as console from "../node/console.ts";
import defer * as constants from "../node/constants.ts";
import defer * as crypto from "../node/crypto.ts";
import defer * as dgram from "../node/dgram.ts";
import defer * as diagnosticsChannel from "../node/diagnostics_channel.ts";
import defer * as dns from "../node/dns.ts";
import defer * as dnsPromises from "../node/dns/promises.ts";
import defer * as events from "../node/events.ts";
import defer * as fs from "../node/fs.ts";
import defer * as fsPromises from "../node/fs/promises.ts";
import defer * as http from "../node/http.ts";
import defer * as http2 from "../node/http2.ts";
import defer * as https from "../node/https.ts";
import defer * as module from "../node/module.ts";
import defer * as net from "../node/net.ts";
import defer * as os from "../node/os.ts";
import defer * as path from "../node/path.ts";
import defer * as pathPosix from "../node/path/posix.ts";
import defer * as pathWin32 from "../node/path/win32.ts";
import defer * as perfHooks from "../node/perf_hooks.ts";
import defer * as process from "../node/process.ts";
import defer * as querystring from "../node/querystring.ts";
import defer * as readline from "../node/readline.ts";
import defer * as readlinePromises from "../node/readline/promises.ts";
import defer * as stream from "../node/stream.ts";
import defer * as streamConsumers from "../node/stream/consumers.ts";
import defer * as streamPromises from "../node/stream/promises.ts";
import defer * as streamWeb from "../node/stream/web.ts";
import defer * as stringDecoder from "../node/string_decoder.ts";
import defer * as test from "../node/test.ts";
import defer * as timers from "../node/timers.ts";
import defer * as timersPromises from "../node/timers/promises.ts";
import defer * as tls from "../node/tls.ts";
import defer * as tty from "../node/tty.ts";
import defer * as url from "../node/url.ts";
import defer * as util from "../node/util.ts";
import defer * as utilTypes from "../node/util/types.ts";
import defer * as v8 from "../node/v8.ts";
import defer * as vm from "../node/vm.ts";
import defer * as workerThreads from "../node/worker_threads.ts";
import defer * as zlib from "../node/zlib.ts";
import defer * as parallel from "../parallel/parallel.ts";
import defer * as pool from "../parallel/pool.ts";
import defer * as sync from "../parallel/sync.ts";
import defer * as errors from "./errors.ts";
import defer * as unsupported from "./unsupported.ts";

/** By URL. `null` is for a module of Node's that Weft lacks. */
const registry: Record<string, (() => object) | null> = {
  "node:assert": () => assert.default,
  "node:assert/strict": () => assertStrict.default,
  "node:async_hooks": () => asyncHooks.default,
  "node:buffer": () => buffer.default,
  "node:child_process": () => childProcess.default,
  "node:cluster": () => cluster.default,
  "node:console": () => console.default,
  "node:constants": () => constants.default,
  "node:crypto": () => crypto.default,
  "node:dgram": () => dgram.default,
  "node:diagnostics_channel": () => diagnosticsChannel.default,
  "node:dns": () => dns.default,
  "node:dns/promises": () => dnsPromises.default,
  "node:events": () => events.default,
  "node:fs": () => fs.default,
  "node:fs/promises": () => fsPromises.default,
  "node:http": () => http.default,
  "node:http2": () => http2.default,
  "node:https": () => https.default,
  "node:module": () => module.default,
  "node:net": () => net.default,
  "node:os": () => os.default,
  "node:path": () => path.default,
  "node:path/posix": () => pathPosix.default,
  "node:path/win32": () => pathWin32.default,
  "node:perf_hooks": () => perfHooks.default,
  "node:process": () => process.default,
  "node:querystring": () => querystring.default,
  "node:readline": () => readline.default,
  "node:readline/promises": () => readlinePromises.default,
  "node:stream": () => stream.default,
  "node:stream/consumers": () => streamConsumers.default,
  "node:stream/promises": () => streamPromises.default,
  "node:stream/web": () => streamWeb.default,
  "node:string_decoder": () => stringDecoder.default,
  "node:test": () => test.default,
  "node:timers": () => timers.default,
  "node:timers/promises": () => timersPromises.default,
  "node:tls": () => tls.default,
  "node:tty": () => tty.default,
  "node:url": () => url.default,
  "node:util": () => util.default,
  "node:util/types": () => utilTypes.default,
  "node:v8": () => v8.default,
  "node:vm": () => vm.default,
  "node:worker_threads": () => workerThreads.default,
  "node:zlib": () => zlib.default,
  "node:sys": () => util.default,
  "weft:host": () => host.default,
  "weft:parallel": () => parallel.default,
  "weft:pool": () => pool.default,
  "weft:sync": () => sync.default,
};

const LACKING = `domain inspector inspector/promises punycode
repl sea sqlite test/reporters trace_events wasi`;
for (const name of LACKING.split(/\s/)) registry[`node:${name}`] = null;
Object.setPrototypeOf(registry, null);

/** Without `node:`, these are the names of packages. */
const NEED_PREFIX = ["sea", "sqlite", "test", "test/reporters"];

/** The URL of the built-in module that `specifier` names, if it names one. */
export function builtinUrl(specifier: string): string | undefined {
  if (specifier in registry) return specifier;
  const url = `node:${specifier}`;
  return url in registry && !NEED_PREFIX.includes(specifier) ? url : undefined;
}

/** Whether only a built-in module can have this URL. */
export const hasBuiltinScheme = (url: string): boolean => url.startsWith("node:") || url.startsWith("weft:");

export function loadBuiltin(url: string): object {
  const load = registry[url];
  if (load === undefined) throw errors.unknownBuiltin(url);
  return load === null ? unsupported.moduleStandIn(url) : load();
}

/** The shortest specifier of each built-in module. */
export function builtinNames(): string[] {
  const urls = Object.keys(registry).filter((url) => url.startsWith("node:"));
  return urls.map((url) => (builtinUrl(url.slice(5)) === url ? url.slice(5) : url));
}
