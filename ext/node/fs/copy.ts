// `fs.cp`.

import { codedError } from "../../base/errors.ts";
import { validateBoolean, validateFunction, validateObject } from "../../base/validate.ts";
import path from "../path/posix.ts";
import { pathText, toPath, type Options } from "./arguments.ts";
import type { Steps } from "./calls.ts";
import { lstat, stat, toModeBits } from "./metadata.ts";
import type { Stats } from "./stats.ts";
import { fileError } from "./tree.ts";

const ERRNO = { EEXIST: 17, ENOTDIR: 20, EISDIR: 21, EINVAL: 22 };
const SWITCHES = ["dereference", "errorOnExist", "force", "preserveTimestamps", "recursive", "verbatimSymlinks"];

function refusal(kind: string, summary: string, code: keyof typeof ERRNO, message: string, file: string): Error {
  return fileError(`ERR_FS_${kind}`, summary, { code, errno: ERRNO[code], syscall: "cp", path: file, message });
}

const invalid = (message: string, file: string) => refusal("CP_EINVAL", "Invalid src or dest", "EINVAL", message, file);

const isSame = (a: Stats, b: Stats | undefined): boolean => a.dev === b?.dev && a.ino === b.ino;

function* isWanted(from: string, to: string, { filter, mayWait }: Options): Steps<boolean> {
  const answer = filter === undefined || filter(from, to);
  if (!(answer instanceof Promise)) return Boolean(answer);
  if (mayWait) return Boolean(yield answer);
  throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", 'Expected boolean to be returned from the "filter" function');
}

/** Also through links, so that no copy feeds on itself. */
function* refuseCopyIntoItself(source: Stats, from: string, to: string): Steps {
  for (let parent = path.dirname(path.resolve(to)), inReal = false; parent !== "/"; parent = path.dirname(parent)) {
    if (!inReal && (inReal = yield ["exists", parent])) parent = yield ["realpath", parent, false];
    if (inReal && isSame(source, yield* stat(parent, { bigint: true }))) {
      throw invalid(`cannot copy ${from} to a subdirectory of self ${to}`, to);
    }
  }
}

const isWithin = (inner: string, outer: string): boolean => `${inner}/`.startsWith(`${outer}/`);

/** Node does not replace a link to a directory by one that leads into or around the same. */
function* refuseNestedLinks(wanted: string, present: string, link: string): Steps {
  if (!(yield* stat(wanted, { throwIfNoEntry: false }))?.isDirectory()) return;
  if (isWithin(present, wanted)) throw invalid(`cannot copy ${wanted} to a subdirectory of self ${present}`, link);
  if (!isWithin(wanted, present)) return;
  const summary = "Cannot overwrite symlink in subdirectory of self";
  throw refusal("CP_SYMLINK_TO_SUBDIRECTORY", summary, "EINVAL", `cannot overwrite ${present} with ${wanted}`, link);
}

function* copy(from: string, to: string, options: Options, isRoot = false): Steps {
  if (!(yield* isWanted(from, to, options))) return;
  const look = options.dereference ? stat : lstat;
  const source = (yield* look(from, { bigint: true }))!;
  const existing = yield* look(to, { bigint: true, throwIfNoEntry: false });
  if (isSame(source, existing)) throw invalid("src and dest cannot be the same", to);
  if (existing !== undefined && source.isDirectory() !== existing.isDirectory()) {
    const [old, replacement] = source.isDirectory() ? ["non-directory", "directory"] : ["directory", "non-directory"];
    const [kind, code] = source.isDirectory()
      ? (["CP_DIR_TO_NON_DIR", "EISDIR"] as const)
      : (["CP_NON_DIR_TO_DIR", "ENOTDIR"] as const);
    const message = `cannot overwrite ${old} ${to} with ${replacement} ${from}`;
    throw refusal(kind, `Cannot overwrite ${old} with ${replacement}`, code, message, to);
  }
  if (isRoot && source.isDirectory()) yield* refuseCopyIntoItself(source, from, to);
  if (source.isDirectory() && !options.recursive) {
    throw refusal("EISDIR", "Path is a directory", "EISDIR", `${from} is a directory (not copied)`, from);
  }
  if (source.isSocket()) throw refusal("CP_SOCKET", "Cannot copy a socket file", "EINVAL", `from ${from}`, to);
  if (source.isFIFO()) throw refusal("CP_FIFO_PIPE", "Cannot copy a FIFO pipe", "EINVAL", `from ${from}`, to);
  if (isRoot) yield ["mkdir", path.dirname(to), 0o777, true];
  // As in Node, `cpSync` merges into a directory regardless.
  const mustBeNew = options.errorOnExist && !options.force && (options.mayWait || !source.isDirectory());
  if (existing !== undefined && mustBeNew) {
    throw refusal("CP_EEXIST", "Target already exists", "EEXIST", `${to} already exists`, to);
  }

  if (source.isDirectory()) {
    if (existing === undefined) yield ["mkdir", to, 0o777, false];
    for (const name of yield ["scandir", from, false, false]) {
      yield* copy(path.join(from, name), path.join(to, name), options);
    }
    if (existing === undefined) yield ["chmod", to, Number(source.mode)];
  } else if (existing !== undefined && !options.force) {
    return;
  } else if (source.isSymbolicLink()) {
    const text = yield ["readlink", from, false];
    const target = path.resolve(path.dirname(from), text);
    if (existing?.isSymbolicLink()) {
      yield* refuseNestedLinks(target, path.resolve(path.dirname(to), yield ["readlink", to, false]), to);
      yield ["unlink", to];
    }
    yield ["symlink", options.verbatimSymlinks ? text : target, to];
  } else {
    if (existing !== undefined) yield ["unlink", to];
    yield ["copyfile", from, to, options.mode];
    if (options.preserveTimestamps) yield ["utime", to, Number(source.atimeNs) / 1e9, Number(source.mtimeNs) / 1e9];
  }
}

export function* cp(from: unknown, to: unknown, given: unknown = {}, mayWait = false): Steps {
  validateObject(given, "options");
  const options: Options = { force: true, ...given, mayWait };
  for (const name of SWITCHES) if (name in options) validateBoolean(options[name], `options.${name}`);
  if (options.filter !== undefined) validateFunction(options.filter, "options.filter");
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw codedError(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  options.mode = toModeBits(options.mode);
  yield* copy(pathText(toPath(from, "src")), pathText(toPath(to, "dest")), options, true);
}
