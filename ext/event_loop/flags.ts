// The options of this thread. `flags.rs` says what each means.

import { op_parse_flags } from "ext:ops";

export interface Flags {
  /** The words of `execArgv` that these came from. */
  words: string[];
  require: string[];
  import: string[];
  conditions: string[];
  inputType?: "module" | "commonjs" | null;
  exposeGc?: boolean;
  noWarnings?: boolean;
  noDeprecation?: boolean;
  traceWarnings?: boolean;
  unhandledRejections?: "throw" | "strict" | "warn" | "none" | null;
  maxHttpHeaderSize?: number | null;
  insecureHttpParser?: boolean;
  dnsResultOrder?: "verbatim" | "ipv4first" | "ipv6first" | null;
  noNetworkFamilyAutoselection?: boolean;
  networkFamilyAutoselectionAttemptTimeout?: number | null;
  maxOldSpaceSize?: number | null;
}

export const flags: Flags = { words: [], require: [], import: [], conditions: [] };

/** Words part at spaces, except between double quotes, where a backslash escapes. */
function splitNodeOptions(text: string): string[] {
  const unquote = (_: string, inside: string) => inside.replace(/\\(.)/gs, "$1");
  return (text.match(/(?:"(?:\\.|[^"\\])*"|[^ ])+/gs) ?? []).map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"/gs, unquote),
  );
}

/** `NODE_OPTIONS` is shared with Node itself, so options there that Weft lacks are passed over. */
function knownOptions(words: string[]): string[] {
  const known = [];
  for (let i = 0; i < words.length;) {
    const option = words.slice(i, (i += words[i + 1]?.startsWith("-") === false ? 2 : 1));
    try {
      op_parse_flags(option, "");
      known.push(...option);
    } catch {
      // Meant for Node.
    }
  }
  return known;
}

export function parseFlags(execArgv: string[], nodeOptions: string | null | undefined): Flags {
  const words = [...(nodeOptions ? knownOptions(splitNodeOptions(nodeOptions)) : []), ...execArgv];
  return { ...op_parse_flags(words, "Initiated Worker with invalid execArgv flags"), words: execArgv };
}
