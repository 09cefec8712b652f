// `node:dns/promises`.

import { missingArgs } from "../../base/errors.ts";
import { commonMembers } from "./common.ts";
import { findAddresses, type Found, serviceQuery, toQuery, validateHostname } from "./lookup.ts";

function lookup(hostname: unknown, options?: unknown): Promise<Found | Found[]> {
  const query = toQuery(hostname, options);
  return new Promise((resolve, reject) => {
    validateHostname(query.hostname);
    findAddresses(query, (error, found) => (error ? reject(error) : resolve(query.all ? found! : found![0]!)));
  });
}

function lookupService(...args: [address: string, port: unknown]): Promise<{ hostname: string; service: string }> {
  if (args.length !== 2) throw missingArgs("address", "port");
  const start = serviceQuery(...args);
  return new Promise((resolve, reject) =>
    start((error, names) => (error ? reject(error) : resolve({ hostname: names![0], service: names![1] }))),
  );
}

export default { lookup, lookupService, ...commonMembers("dns.promises") };
