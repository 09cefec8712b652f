// `node:dns`.

import { missingArgs } from "../base/errors.ts";
import { validateFunction } from "../base/validate.ts";
import { commonMembers } from "./dns/common.ts";
import { findAddresses, hintFlags, serviceQuery, toQuery, validateHostname } from "./dns/lookup.ts";
import promises from "./dns/promises.ts";

function lookup(hostname: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === "function") [options, callback] = [undefined, options];
  const query = toQuery(hostname, options);
  const done = callback;
  validateFunction(done, "callback");
  validateHostname(query.hostname);
  findAddresses(query, (error, found) => {
    if (error) done(error);
    else if (query.all) done(null, found);
    else done(null, found![0]!.address, found![0]!.family);
  });
}

function lookupService(...args: [address: string, port: unknown, callback: unknown]): void {
  if (args.length !== 3) throw missingArgs("address", "port", "callback");
  const [address, port, done] = args;
  const start = serviceQuery(address, port);
  validateFunction(done, "callback");
  start((error, names) => (error ? done(error) : done(null, ...names!)));
}

const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");
Object.defineProperty(lookup, PROMISIFIED, {
  value: async (host: unknown, options?: unknown) => promises.lookup(host, options),
});
Object.defineProperty(lookupService, PROMISIFIED, {
  value: async (address: string, port: unknown) => promises.lookupService(address, port),
});

export default { lookup, lookupService, ...hintFlags, ...commonMembers("dns"), promises };
