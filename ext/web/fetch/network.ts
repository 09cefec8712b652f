// One exchange with a server: a request, and the head of its response.

import type { Agent, ClientRequest, IncomingMessage } from "node:http";
import { setTimeout } from "../../event_loop/timers.ts";
import defer * as http from "../../node/http.ts";
import defer * as https from "../../node/https.ts";
import defer * as abort from "../abort.ts";
import { utf8 } from "../encoding/codecs.ts";
import type { Reader } from "../streams/readable_core.ts";
import { Body, chunksOf, type Source } from "./body.ts";
import defer * as byteStreams from "./byte_streams.ts";
import { download, failure, PATIENCE } from "./download.ts";
import { HeaderList } from "./header_list.ts";
import type { Answer } from "./main.ts";
import type { RequestState } from "./request.ts";
import { headersToSend } from "./request_headers.ts";
import { NULL_BODY_STATUSES } from "./response.ts";

/** The standard's ports of other protocols, whose servers might take a request's text for commands. */
const BAD_PORTS = new Set(
  `0 1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135
137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719
1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`.split(/\s/),
);

const CONNECT_TIMEOUT = 10_000;
/** An idle connection is closed just before a Node server would close it. */
const IDLE_TIMEOUT = 4000;

/** They are not the modules' global agents, which programs replace or configure for their own requests. */
const agents: Record<string, Agent> = {};

function open({ url, method }: RequestState, headers: HeaderList): ClientRequest {
  const client: any = url.protocol === "https:" ? https.default : http.default;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  return client.request({
    agent: (agents[url.protocol] ??= new client.Agent({
      keepAlive: true,
      timeout: IDLE_TIMEOUT,
      ALPNProtocols: ["http/1.1"],
    })),
    protocol: url.protocol,
    host,
    port: url.port || undefined,
    // The query's question mark is sent even if nothing follows it.
    path: url.pathname + (url.search || (/^[^#]*\?/.test(url.href) ? "?" : "")),
    method,
    headers: headers.combined().flat(),
  });
}

function lengthOf(source: Source): number {
  if (typeof source === "string") return utf8.byteLength(source);
  return chunksOf(source).reduce((length, chunk) => length + chunk.length, 0);
}

/** Sends the body no faster than the connection takes it. `length` is what was promised, if anything was. */
async function upload(outgoing: ClientRequest, reader: Reader, length: string | null, progress: () => void) {
  const stream = reader.stream!;
  let wake = () => {};
  outgoing.on("drain", () => wake());
  outgoing.on("close", () => {
    wake();
    stream.cancel(new Error("The connection closed before the request's body was sent")).catch(() => {});
  });
  outgoing.flushHeaders();
  let sent = 0;
  for (let chunk; (chunk = await byteStreams.readChunk(reader)) !== undefined && !outgoing.destroyed;) {
    if ((sent += chunk.length) > +(length ?? Infinity)) break;
    progress();
    if (!outgoing.write(chunk)) await new Promise<void>((resolve) => (wake = resolve));
  }
  if (length !== null && sent !== +length) throw lengthMismatch();
  if (!outgoing.destroyed) outgoing.end();
}

function lengthMismatch(): Error {
  const message = "Request body length does not match content-length header";
  return failure("RequestContentLengthMismatchError", "UND_ERR_REQ_CONTENT_LENGTH_MISMATCH", message);
}

/** Says in `headers` where the body ends. */
function frame(headers: HeaderList, { method, body }: RequestState): void {
  const promised = headers.get("content-length");
  if (promised !== null && !/^\d+$/.test(promised)) throw new TypeError("invalid content-length header");
  if (body === null) {
    if (method === "POST" || method === "PUT" || method === "PATCH") headers.set("content-length", "0");
    else headers.delete("content-length");
  } else if (body.source !== undefined) {
    const length = lengthOf(body.source);
    if (promised !== null && +promised !== length) throw lengthMismatch();
    headers.set("content-length", `${length}`);
  } else if (promised === null) {
    headers.set("transfer-encoding", "chunked");
  }
}

function toAnswer(request: RequestState, message: IncomingMessage): Answer {
  const { statusCode: status = 0, statusMessage: statusText = "", rawHeaders } = message;
  const headers = new HeaderList();
  for (let i = 0; i < rawHeaders.length; i += 2) headers.append(rawHeaders[i], rawHeaders[i + 1]);
  if (request.method === "HEAD" || NULL_BODY_STATUSES.includes(status)) {
    message.resume();
    return { status, statusText, headers, body: null };
  }
  const stream = download(message, headers.get("content-encoding"), request.signal);
  return { status, statusText, headers, body: new Body(undefined, stream) };
}

export function exchange(request: RequestState): Promise<Answer> {
  const { url, method, body, signal } = request;
  if (BAD_PORTS.has(url.port)) throw new Error("bad port");
  const headers = headersToSend(request);
  frame(headers, request);
  const outgoing = open(request, headers);
  const { promise, resolve, reject } = Promise.withResolvers<Answer>();

  const isConnected = () => outgoing.socket?.connecting === false && !(outgoing.socket as any).secureConnecting;
  let timer = setTimeout(() => {
    if (!isConnected()) return fail(failure("ConnectTimeoutError", "UND_ERR_CONNECT_TIMEOUT", "Connect Timeout Error"));
    const late = () => fail(failure("HeadersTimeoutError", "UND_ERR_HEADERS_TIMEOUT", "Headers Timeout Error"));
    timer = setTimeout(late, PATIENCE).unref();
    progress = () => isWaiting && timer.refresh();
  }, CONNECT_TIMEOUT).unref();
  let progress = (): unknown => undefined;
  const listening = signal && abort.addAbortListener(signal, () => fail(signal.reason));
  let isWaiting = true;
  const stopWaiting = () => {
    isWaiting = false;
    timer.close();
  };
  const fail = (error: unknown) => {
    stopWaiting();
    reject(error);
    outgoing.destroy();
  };

  outgoing.on("error", (error: NodeJS.ErrnoException) => {
    // A server may close an idle connection just as it is used again. These methods are safe to repeat.
    const isStale = isWaiting && outgoing.reusedSocket && (error.code === "ECONNRESET" || error.code === "EPIPE");
    if (isStale && (method === "GET" || method === "HEAD")) resolve(Promise.try(exchange, request));
    fail(error);
  });
  outgoing.on("close", () => {
    listening?.[Symbol.dispose]();
    if (isWaiting) fail(new Error("other side closed"));
  });
  outgoing.on("response", (message) => {
    stopWaiting();
    // As in Node, a whole response ends the upload, which might otherwise go on for ever.
    if (!outgoing.writableEnded) message.on("end", () => outgoing.writableEnded || outgoing.destroy());
    try {
      resolve(toAnswer(request, message));
    } catch (error) {
      fail(error);
    }
  });

  const taken = body?.take();
  if (body === null) {
    outgoing.end();
  } else if (body.source === undefined) {
    upload(outgoing, taken as Reader, headers.get("content-length"), () => progress()).catch(fail);
  } else {
    for (const chunk of chunksOf(body.source)) outgoing.write(chunk);
    outgoing.end();
  }
  return promise;
}
