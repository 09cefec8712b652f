// `node:async_hooks`. Contexts follow every asynchronous call, but there are no hooks, and only an
// `AsyncResource` has an id of its own.

import { lacking } from "../base/errors.ts";
import { AsyncLocalStorage } from "./async_hooks/local_storage.ts";
import { AsyncResource, executionAsyncId, executionAsyncResource, triggerAsyncId } from "./async_hooks/resource.ts";

export default {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId,
  executionAsyncResource,
  triggerAsyncId,
  ...lacking("async_hooks", "createHook"),
};
