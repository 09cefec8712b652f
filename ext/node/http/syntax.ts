// The numbers that the parser shares with `mod.rs` and `fields.rs`, and the options that set it up.

import { invalidArgValue } from "../../base/errors.ts";
import { validateBoolean, validateInteger, validateOneOf } from "../../base/validate.ts";
import { flags } from "../../event_loop/flags.ts";

// The parts of a message that are text.
export const REQUEST = 0;
export const RESPONSE = 1;
export const CHUNK_LINE = 2;
export const TRAILERS = 3;

// What a head says.
export const VERSION_1_1 = 1;
export const KEEP_ALIVE = 1 << 1;
export const UPGRADE = 1 << 2;
export const HAS_LENGTH = 1 << 3;
export const HAS_CODING = 1 << 4;
export const CHUNKED = 1 << 5;
export const HAS_HOST = 1 << 6;
export const HAS_EXPECT = 1 << 7;

// How much is tolerated.
export const STRICT = 0;
export const INSECURE = 2;
const LENIENCIES = ["strict", "relaxed", "insecure"] as const;

export const maxHeaderSize = flags.maxHttpHeaderSize ?? 16 * 1024;

/** A server and a client's request each have these as properties. */
export interface ParserOptions {
  maxHeaderSize?: number;
  maxHeadersCount?: number | null;
  insecureHTTPParser?: boolean;
  httpValidation?: (typeof LENIENCIES)[number];
  joinDuplicateHeaders?: boolean;
}

export function leniencyOf({ httpValidation, insecureHTTPParser }: ParserOptions): number {
  if (httpValidation !== undefined) return LENIENCIES.indexOf(httpValidation);
  return (insecureHTTPParser ?? flags.insecureHttpParser) ? INSECURE : STRICT;
}

export function takeParserOptions(target: ParserOptions, options: ParserOptions): void {
  const { maxHeaderSize: size, insecureHTTPParser: insecure, httpValidation, joinDuplicateHeaders: join } = options;
  if (size !== undefined) validateInteger(size, "maxHeaderSize", 0);
  if (insecure !== undefined) validateBoolean(insecure, "options.insecureHTTPParser");
  if (join !== undefined) validateBoolean(join, "options.joinDuplicateHeaders");
  if (httpValidation !== undefined) {
    const name = "options.httpValidation";
    validateOneOf(httpValidation, name, LENIENCIES);
    if (insecure !== undefined) throw invalidArgValue(name, httpValidation, "cannot be used with insecureHTTPParser");
  }
  target.maxHeaderSize = size;
  target.maxHeadersCount = null;
  target.insecureHTTPParser = insecure;
  target.httpValidation = httpValidation;
  target.joinDuplicateHeaders = join;
}
