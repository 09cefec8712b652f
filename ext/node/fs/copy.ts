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

function* copy(from: string, to: string, options: Options, isRoot = false): Steps {
  if (!(yield* isWanted(from, to, options))) return;
  const look = options.dereference ? stat : lstat;
  const source = (yield* look(from, { bigint: true }))!;
  const existing = yield* look(to, { bigint: true, throwIfNoEntry: false });
  if (isSame(source, existing)) throw invalid("src and dest cannot be the same", to);
  if (existing !== undefined && source.isDirectory() !== existing.isDirectory()) {
    throw source.isDirectory()
      ? refusal("CP_DIR_TO_NON_DIR", "Cannot overwrite non-directory with directory", "EISDIR", `from ${from}`, to)
      : refusal("CP_NON_DIR_TO_DIR", "Cannot overwrite directory with non-directory", "ENOTDIR", `from ${from}`, to);
  }
  if (source.isDirectory() && !options.recursive) {
    throw refusal("EISDIR", "Path is a directory", "EISDIR", `${from} is a directory (not copied)`, from);
  }
  if (source.isSocket()) throw refusal("CP_SOCKET", "Cannot copy a socket file", "EINVAL", `from ${from}`, to);
  if (source.isFIFO()) throw refusal("CP_FIFO_PIPE", "Cannot copy a FIFO pipe", "EINVAL", `from ${from}`, to);
  if (isRoot) {
    if (source.isDirectory()) yield* refuseCopyIntoItself(source, from, to);
    yield ["mkdir", path.dirname(to), 0o777, true];
  }

  if (source.isDirectory()) {
    if (existing === undefined) yield ["mkdir", to, 0o777, false];
    for (const name of yield ["scandir", from, false, false]) {
      yield* copy(path.join(from, name), path.join(to, name), options);
    }
    if (existing === undefined) yield ["chmod", to, Number(source.mode)];
  } else if (existing !== undefined && !options.force) {
    if (options.errorOnExist) throw refusal("CP_EEXIST", "Target already exists", "EEXIST", `${to} already exists`, to);
  } else if (source.isSymbolicLink()) {
    const target = yield ["readlink", from, false];
    if (existing?.isSymbolicLink()) yield ["unlink", to];
    yield ["symlink", options.verbatimSymlinks ? target : path.resolve(path.dirname(from), target), to];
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
