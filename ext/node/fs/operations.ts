// The operations whose three styles differ in nothing but how they return.

import {
  appendFile,
  close,
  fdatasync,
  fsync,
  ftruncate,
  mkstemp,
  open,
  readFile,
  truncate,
  writeFile,
} from "./contents.ts";
import defer * as copying from "./copy.ts";
import defer * as directory from "./dir.ts";
import * as metadata from "./metadata.ts";
import * as tree from "./tree.ts";

const { access, chmod, chown, fchmod, fchown, fstat, futimes, lchown, lstat, lutimes, stat, statfs, utimes } = metadata;
const { copyFile, link, mkdir, mkdtemp, readdir, readlink, realpath, rename, rm, rmdir, symlink, unlink } = tree;

export const onPaths = {
  access,
  appendFile,
  chmod,
  chown,
  copyFile,
  lchown,
  link,
  lstat,
  lutimes,
  mkdir,
  mkdtemp,
  readFile,
  readdir,
  readlink,
  realpath,
  rename,
  rm,
  rmdir,
  stat,
  statfs,
  symlink,
  truncate,
  unlink,
  utimes,
  writeFile,
  opendir: (path: unknown, options?: unknown) => directory.opendir(path, options),
  cp: (from: unknown, to: unknown, options?: unknown) => copying.cp(from, to, options, true),
};

/** In the promise style, these are a `FileHandle`'s. */
export const onDescriptors = { close, fchmod, fchown, fdatasync, fstat, fsync, ftruncate, futimes, mkstemp, open };
