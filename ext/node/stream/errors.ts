// The errors of Node's streams.

import { codedError } from "../../base/errors.ts";
import defer * as wording from "../../base/wording.ts";
import defer * as inspection from "../util/inspect.ts";

export const alreadyFinished = (method: string) =>
  codedError(Error, "ERR_STREAM_ALREADY_FINISHED", `Cannot call ${method} after a stream was finished`);

export const cannotPipe = () => codedError(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable");

export const destroyed = (method: string) =>
  codedError(Error, "ERR_STREAM_DESTROYED", `Cannot call ${method} after a stream was destroyed`);

export const multipleCallback = () => codedError(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times");

export const notImplemented = (method: string) =>
  codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", `The ${method} method is not implemented`);

export const nullValue = () => codedError(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");

export const prematureClose = () => codedError(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");

export const pushAfterEnd = () => codedError(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF");

export const unableToPipe = () =>
  codedError(Error, "ERR_STREAM_UNABLE_TO_PIPE", "Cannot pipe to a closed or destroyed stream");

export function unknownEncoding(encoding: unknown): Error {
  const shown = typeof encoding === "string" ? encoding : inspection.inspect(encoding, { depth: 0 });
  return codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${shown}`);
}

export const unshiftAfterEnd = () =>
  codedError(Error, "ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event");

export const writeAfterEnd = () => codedError(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end");

export function wrongReturnValue(expected: string, name: string, actual: unknown): Error {
  const got = wording.describeType(actual);
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${got}.`;
  return codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
}

/** One error for a failure and whatever followed from it. Either may be absent. */
export function combine(first: any, second: any): any {
  if (!first || !second || first === second) return first || second;
  return Object.assign(new AggregateError([first, second], first.message), { code: first.code });
}
