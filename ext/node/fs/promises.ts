// `node:fs/promises`.

import { lacking } from "../../base/errors.ts";
import { named, promiseStyle, type Operation } from "./calls.ts";
import { constants } from "./constants.ts";
import defer * as handles from "./file_handle.ts";
import { onPaths } from "./operations.ts";

const promises: Record<string, any> = {
  constants,
  ...lacking("fsPromises", "glob", "lchmod", "mkdtempDisposable", "watch"),
};

for (const [name, operation] of Object.entries<Operation>(onPaths)) {
  promises[name] = named(name, promiseStyle(operation));
}

promises.open = named(
  "open",
  promiseStyle((path, flags, mode) => handles.open(path, flags, mode)),
);

// These also take a FileHandle, and the last two an iterable or a stream of data.
for (const name of ["readFile", "writeFile", "appendFile"] as const) {
  const simple = promises[name];
  promises[name] = named(name, (file: any, ...args: any[]) => {
    if (typeof file?.fd === "number" && file instanceof handles.FileHandle) return file[name](args[0], args[1]);
    const isChunked = name !== "readFile" && typeof args[0] === "object" && !ArrayBuffer.isView(args[0]);
    return isChunked ? handles.writeChunks(file, args[0], args[1], name[0]) : simple(file, ...args);
  });
}

export default promises as typeof import("node:fs/promises");
