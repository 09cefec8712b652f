// The global scope. Whatever a thread may never use is loaded at its first use.

import { defineLazy } from "../ext/base/lazy.ts";
import { structuredClone } from "../ext/clone/clone.ts";
import { clearImmediate, setImmediate } from "../ext/event_loop/immediates.ts";
import { queueMicrotask } from "../ext/event_loop/ticks.ts";
import { clearInterval, clearTimeout, setInterval, setTimeout } from "../ext/event_loop/timers.ts";
import process from "../ext/node/process.ts";
import { BroadcastChannel } from "../ext/workers/broadcast_channel.ts";
import { MessageChannel, MessagePort } from "../ext/workers/port.ts";
import defer * as abort from "../ext/web/abort.ts";
import defer * as blob from "../ext/web/blob.ts";
import defer * as buffer from "../ext/node/buffer/buffer.ts";
import defer * as base64 from "../ext/web/base64.ts";
import defer * as console from "../ext/node/console/global.ts";
import defer * as crypto from "../ext/web/crypto.ts";
import defer * as domException from "../ext/web/dom_exception.ts";
import defer * as encoding from "../ext/web/encoding.ts";
import defer * as event from "../ext/web/event.ts";
import defer * as eventTarget from "../ext/web/event_target.ts";
import defer * as fetch from "../ext/web/fetch.ts";
import defer * as formData from "../ext/web/fetch/form_data.ts";
import defer * as headers from "../ext/web/fetch/headers.ts";
import defer * as request from "../ext/web/fetch/request.ts";
import defer * as response from "../ext/web/fetch/response.ts";
import defer * as messageEvent from "../ext/web/message_event.ts";
import defer * as navigator from "../ext/web/navigator.ts";
import defer * as performance from "../ext/web/performance.ts";
import defer * as performanceEntries from "../ext/web/performance/entries.ts";
import defer * as performanceObserver from "../ext/web/performance/observer.ts";
import defer * as performanceResources from "../ext/web/performance/resources.ts";
import defer * as streams from "../ext/web/streams.ts";
import defer * as url from "../ext/web/url.ts";
import defer * as webWorker from "../ext/workers/web_worker.ts";

function define(values: object, enumerable: boolean): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, enumerable, writable: true, configurable: true });
  }
}

/** Defines each of `names` as that export of the module that `load` returns. */
function defineFrom<Module>(load: () => Module, ...names: (keyof Module & string)[]): void {
  for (const name of names) defineLazy(globalThis, name, () => load()[name], false);
}

Object.defineProperty(globalThis, Symbol.toStringTag, { value: "global", configurable: true });
define({ global: globalThis, queueMicrotask, structuredClone }, true);
define({ setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate }, true);
define({ process, BroadcastChannel, MessageChannel, MessagePort }, false);

defineFrom(() => abort, "AbortController", "AbortSignal");
defineFrom(() => blob, "Blob", "File");
defineFrom(() => buffer, "Buffer");
defineFrom(() => base64, "atob", "btoa");
defineFrom(() => console, "console");
defineFrom(() => crypto, "crypto", "Crypto", "CryptoKey", "SubtleCrypto");
defineFrom(() => domException, "DOMException", "QuotaExceededError");
defineFrom(() => encoding, "TextDecoder", "TextEncoder");
defineFrom(() => event, "CustomEvent", "ErrorEvent", "Event");
defineFrom(() => eventTarget, "EventTarget");
defineLazy(globalThis, "fetch", () => fetch.fetch);
defineFrom(() => formData, "FormData");
defineFrom(() => headers, "Headers");
defineFrom(() => request, "Request");
defineFrom(() => response, "Response");
defineFrom(() => messageEvent, "MessageEvent");
defineFrom(() => navigator, "navigator", "Navigator");
defineFrom(() => performance, "performance", "Performance");
defineFrom(() => performanceEntries, "PerformanceEntry", "PerformanceMark", "PerformanceMeasure");
defineFrom(() => performanceObserver, "PerformanceObserver", "PerformanceObserverEntryList");
defineFrom(() => performanceResources, "PerformanceResourceTiming");
defineFrom(
  () => streams,
  "ByteLengthQueuingStrategy",
  "CompressionStream",
  "CountQueuingStrategy",
  "DecompressionStream",
  "ReadableByteStreamController",
  "ReadableStream",
  "ReadableStreamBYOBReader",
  "ReadableStreamBYOBRequest",
  "ReadableStreamDefaultController",
  "ReadableStreamDefaultReader",
  "TextDecoderStream",
  "TextEncoderStream",
  "TransformStream",
  "TransformStreamDefaultController",
  "WritableStream",
  "WritableStreamDefaultController",
  "WritableStreamDefaultWriter",
);
defineFrom(() => url, "URL", "URLSearchParams");
defineFrom(() => webWorker, "Worker");
