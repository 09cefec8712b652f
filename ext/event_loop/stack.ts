// The text of `error.stack`.

import { errorCodes } from "../base/errors.ts";

const errorToString = Function.prototype.call.bind(Error.prototype.toString) as (error: Error) => string;

/** The loader replaces `describe` once it has run a source whose lines differ from its file's. */
export const frameFormat = { describe: (frame: NodeJS.CallSite): string => `${frame}` };

export const isBuiltinFile = (file: unknown): boolean => typeof file === "string" && file.startsWith("weft:");

/** As V8 writes it, less the runtime's own frames, and with the error's code. */
function prepareStackTrace(error: Error, frames: NodeJS.CallSite[]): string {
  const code = errorCodes.get(error);
  const heading = code === undefined ? errorToString(error) : `${error.name} [${code}]: ${error.message}`;
  let calledByBuiltin = false;
  let lines = "";
  for (let i = frames.length - 1; i >= 0; i--) {
    const file = frames[i].getFileName();
    // A built-in that the program called, and that threw by itself, is the best clue to the error.
    const isCulprit = i === 0 && frames.length > 1 && !calledByBuiltin;
    // A frame with no file, such as `Array.forEach`, belongs with its caller.
    if (file || frames[i].isEval()) calledByBuiltin = isBuiltinFile(file);
    if (!calledByBuiltin || isCulprit) lines = `\n    at ${frameFormat.describe(frames[i])}${lines}`;
  }
  return heading + lines;
}

Object.defineProperty(Error, "prepareStackTrace", { value: prepareStackTrace, writable: true, configurable: true });
