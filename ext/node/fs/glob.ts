// `fs.glob`. The walk takes every pattern at once, so it lists a directory once, and only if a wildcard needs that.

import { invalidArgType } from "../../base/errors.ts";
import { validateBoolean, validateObject, validateString } from "../../base/validate.ts";
import { compile, isLiteral, parse, segmentMatcher } from "../path/glob.ts";
import posix from "../path/posix.ts";
import { pathText, toPath, type Options } from "./arguments.ts";
import { runPromise, type Call, type Steps } from "./calls.ts";
import { constants } from "./constants.ts";
import { Dirent, kindOf } from "./stats.ts";

const { UV_DIRENT_DIR: DIRECTORY, UV_DIRENT_LINK: LINK } = constants;

/** What is left of a pattern. */
interface Rest {
  /** Its first segment. After a final slash that is empty. */
  segment: string;
  /** For a segment with wildcards. */
  matches?: (name: string) => boolean;
  next: Rest | undefined;
  /** As in Bash, a `**` that starts a pattern does not even look into a link. */
  isFirst: boolean;
}

/** A file, and what must still match below it. `undefined` is for a pattern that it has completed. */
interface Visit {
  path: string;
  kind: number;
  rests: Set<Rest | undefined>;
}

/** A file that is missing or unreadable matches nothing. */
function* attempt(call: Call): Steps<any> {
  try {
    return yield call;
  } catch (error) {
    if (["EMFILE", "ENFILE", "ENOMEM", "EIO"].includes((error as NodeJS.ErrnoException).code!)) throw error;
    return undefined;
  }
}

function toStrings(value: unknown, name: string): string[] {
  const all = Array.isArray(value) ? value : [value];
  for (const each of all) validateString(each, name);
  return all;
}

class Walk {
  readonly #cwd: string;
  readonly #options: Options;
  readonly #excluded: ((path: string) => boolean)[] = [];
  readonly #stack: Visit[] = [];
  /** What has been tried at each path, as `..` can lead back to one. */
  readonly #tried = new Map<string, Set<Rest | undefined>>();

  constructor(patterns: unknown, options: Options = {}) {
    validateObject(options, "options");
    const { cwd = ".", exclude, followSymlinks = false } = options;
    validateBoolean(followSymlinks, "options.followSymlinks");
    this.#cwd = pathText(toPath(cwd, "options.cwd"));
    this.#options = options;
    if (Array.isArray(exclude)) {
      const base = posix.resolve(this.#cwd);
      for (const pattern of toStrings(exclude, "options.exclude")) {
        // With a slash after it, a directory is excluded by `directory/**`.
        const [matches, from] = [compile(pattern.replace(/^\.\/+/, "")), pattern[0] === "/" ? undefined : base];
        this.#excluded.push((path) => {
          const absolute = posix.resolve(base, path);
          return matches(`${from === undefined ? absolute : posix.relative(from, absolute)}/`);
        });
      }
    } else if (exclude !== undefined && typeof exclude !== "function") {
      throw invalidArgType("options.exclude", ["function", "string[]"], exclude);
    }
    const roots = { ".": new Set<Rest | undefined>(), "/": new Set<Rest | undefined>() };
    for (const segments of toStrings(patterns, "patterns").filter(Boolean).flatMap(parse)) {
      const root = segments[0] === "" ? "/" : ".";
      const link = (next: Rest | undefined, segment: string, index: number): Rest | undefined => {
        if (index === 0 && (segment === "" || segment === ".")) return next;
        return {
          segment,
          matches: isLiteral(segment) ? undefined : segmentMatcher(segment),
          next,
          isFirst: index === 0,
        };
      };
      roots[root].add(segments.reduceRight(link, undefined));
    }
    for (const [path, rests] of Object.entries(roots)) this.#stack.push({ path, kind: DIRECTORY, rests });
  }

  get isDone(): boolean {
    return this.#stack.length === 0;
  }

  #locate(path: string): string {
    return path[0] === "/" ? path : posix.join(this.#cwd, path);
  }

  #toResult({ path, kind }: Visit): string | Dirent {
    if (!this.#options.withFileTypes) return path;
    const location = this.#locate(path);
    return new Dirent(posix.basename(location), kind, posix.dirname(location));
  }

  /** A function is asked about the path and, as in Node, about the bare name of what `**` passes. */
  #isExcluded(visit: Visit): boolean {
    const { exclude, withFileTypes } = this.#options;
    if (typeof exclude !== "function") return this.#excluded.some((matches) => matches(visit.path));
    if (exclude(this.#toResult(visit))) return true;
    const isPassed =
      !withFileTypes && visit.path.includes("/") && visit.rests.values().some((rest) => rest?.segment === "**");
    return isPassed && exclude(posix.basename(visit.path));
  }

  *#kindAt(path: string, call: "stat" | "lstat"): Steps<number | undefined> {
    const fields = yield* attempt([call, this.#locate(path), false, true]);
    return fields && kindOf(fields[1]);
  }

  /** Whether the link at `path` leads to a directory that the way there has passed through. */
  *#isCycle(path: string): Steps<boolean> {
    const target = yield* attempt(["realpath", this.#locate(path), false]);
    for (let above = path; above !== (above = posix.dirname(above));) {
      if (target === (yield* attempt(["realpath", this.#locate(above), false]))) return true;
    }
    return false;
  }

  /** Takes the walk one file further, and returns that file if it matches. */
  *#step(): Steps<string | Dirent | undefined> {
    const visit = this.#stack.pop()!;
    const { path, kind, rests } = visit;
    const tried = this.#tried.get(path);
    const goesOn = rests.size > Number(rests.has(undefined));
    const isDirectory =
      kind === DIRECTORY || (kind === LINK && goesOn && (yield* this.#kindAt(path, "stat")) === DIRECTORY);
    // The set grows as it is read: `**` can match nothing.
    for (const rest of rests) {
      if (isDirectory && (rest?.segment === "**" || rest?.segment === "")) rests.add(rest.next);
    }
    const fresh = tried === undefined ? rests : rests.difference(tried);
    this.#tried.set(path, tried?.union(rests) ?? rests);
    if (isDirectory) yield* this.#enter(path, [...fresh].filter((rest) => rest?.segment) as Rest[]);
    return fresh.has(undefined) ? this.#toResult(visit) : undefined;
  }

  *#enter(directory: string, rests: Rest[]): Steps {
    const children = new Map<string, Visit>();
    const add = (name: string, kind: number, rest: Rest | undefined) => {
      if (!children.has(name)) children.set(name, { path: posix.join(directory, name), kind, rests: new Set() });
      children.get(name)!.rests.add(rest);
    };
    const wild = rests.filter((rest) => rest.matches !== undefined);
    const listing =
      wild.length === 0 ? [] : ((yield* attempt(["scandir", this.#locate(directory), false, true])) ?? []);
    for (let i = 0; i < listing.length; i += 2) {
      const [name, kind] = [listing[i], listing[i + 1]];
      for (const rest of wild) {
        if (!rest.matches!(name)) continue;
        if (rest.segment !== "**") add(name, kind, rest.next);
        else if (kind === DIRECTORY) add(name, kind, rest);
        else {
          const mayFollow = kind === LINK && this.#options.followSymlinks;
          if (mayFollow && !(yield* this.#isCycle(posix.join(directory, name)))) add(name, kind, rest);
          const mayPeek = kind === LINK && (!rest.isFirst || rest.next?.segment === "");
          if (mayPeek || rest.next === undefined) add(name, kind, rest.next);
        }
      }
    }
    for (const { segment, matches, next } of rests) {
      if (matches !== undefined) continue;
      const kind = children.get(segment)?.kind ?? (yield* this.#kindAt(posix.join(directory, segment), "lstat"));
      if (kind !== undefined) add(segment, kind, next);
    }
    for (const child of [...children.values()].reverse()) if (!this.#isExcluded(child)) this.#stack.push(child);
  }

  /** The matches among the next `count` files. */
  *take(count: number): Steps<(string | Dirent)[]> {
    const found = [];
    while (!this.isDone && count-- > 0) {
      const match = yield* this.#step();
      if (match !== undefined) found.push(match);
    }
    return found;
  }
}

export function* glob(patterns: unknown, options?: any): Steps<(string | Dirent)[]> {
  return yield* new Walk(patterns, options).take(Infinity);
}

export async function* iterate(patterns: unknown, options?: any): AsyncGenerator<string | Dirent> {
  for (const walk = new Walk(patterns, options); !walk.isDone;) yield* await runPromise(walk.take(64));
}
