// The errors of `node:http`.

import { codedError } from "../../base/errors.ts";

export const bodyNotAllowed = () =>
  codedError(
    Error,
    "ERR_HTTP_BODY_NOT_ALLOWED",
    "Adding content for this request method or response status is not allowed.",
  );

export const connectionReset = (message: string) => Object.assign(new Error(message), { code: "ECONNRESET" });

export const headersSent = (verb: string) =>
  codedError(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${verb} headers after they are sent to the client`);

export const invalidCharacter = (where: string, field?: string) =>
  codedError(TypeError, "ERR_INVALID_CHAR", `Invalid character in ${where}${field ? ` ["${field}"]` : ""}`);

export const invalidProtocol = (protocol: string, expected: string) =>
  codedError(TypeError, "ERR_INVALID_PROTOCOL", `Protocol "${protocol}" not supported. Expected "${expected}"`);

export const invalidStatus = (shown: string) =>
  codedError(RangeError, "ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${shown}`);

export const invalidToken = (what: string, token: unknown) =>
  codedError(TypeError, "ERR_INVALID_HTTP_TOKEN", `${what} must be a valid HTTP token ["${String(token)}"]`);

export const lengthMismatch = (actual: number, declared: number) =>
  codedError(
    Error,
    "ERR_HTTP_CONTENT_LENGTH_MISMATCH",
    `Response body's content-length of ${actual} byte(s) does not match the content-length of ${declared} byte(s) set in header`,
  );

export const missingValue = (name: string) =>
  codedError(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);

export const requestTimeout = () => codedError(Error, "ERR_HTTP_REQUEST_TIMEOUT", "Request timeout");

export const socketAssigned = () =>
  codedError(Error, "ERR_HTTP_SOCKET_ASSIGNED", "ServerResponse has an already assigned socket");

export const socketEncoding = () =>
  codedError(Error, "ERR_HTTP_SOCKET_ENCODING", "Changing the socket encoding is not allowed per RFC7230 Section 3.");

export const trailersNeedChunks = () =>
  codedError(Error, "ERR_HTTP_TRAILER_INVALID", "Trailers are invalid with this transfer encoding");

export const unescapedPath = () =>
  codedError(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");

export const unparsable = (code: string, reason: string) =>
  Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed: 0, code: `HPE_${code}`, reason });
