// The value that follows a chain of asynchronous calls. V8 carries it across promises; whoever else
// queues a callback saves the context then, and restores it around the call.

import { op_get_extras_binding_object } from "ext:ops";

export const {
  getContinuationPreservedEmbedderData: getAsyncContext,
  setContinuationPreservedEmbedderData: setAsyncContext,
} = op_get_extras_binding_object();
