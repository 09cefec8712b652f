// `node:async_hooks`. Contexts follow every asynchronous call, but there are no hooks, and only an
// `AsyncResource` has an id of its own.

import { notSupported } from "../base/errors.ts";
import { AsyncLocalStorage } from "./async_hooks/local_storage.ts";
import { AsyncResource, executionAsyncId, executionAsyncResource, triggerAsyncId } from "./async_hooks/resource.ts";

function createHook(): never {
  throw notSupported("async_hooks.createHook");
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId,
  executionAsyncResource,
  triggerAsyncId,
};
