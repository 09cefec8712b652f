// An emitter whose listeners run in the async context in which it was made.

import { validateString } from "../../base/validate.ts";
import { AsyncResource, type ResourceOptions } from "../async_hooks/resource.ts";
import { EventEmitter } from "./emitter.ts";

interface Options extends ResourceOptions {
  name?: string;
  captureRejections?: boolean;
}

class EventEmitterReferencingAsyncResource extends AsyncResource {
  #emitter: EventEmitterAsyncResource;

  constructor(emitter: EventEmitterAsyncResource, type: string, options?: ResourceOptions) {
    super(type, options);
    this.#emitter = emitter;
  }

  get eventEmitter(): EventEmitterAsyncResource {
    return this.#emitter;
  }
}

export class EventEmitterAsyncResource extends EventEmitter {
  #resource: EventEmitterReferencingAsyncResource;

  constructor(nameOrOptions: Options | string | undefined = undefined) {
    const options = typeof nameOrOptions === "string" ? { name: nameOrOptions } : nameOrOptions;
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, "options.name");
    super(options);
    this.#resource = new EventEmitterReferencingAsyncResource(this, options?.name || new.target.name, options);
  }

  override emit(name: string | symbol, ...args: unknown[]): boolean {
    return this.#resource.runInAsyncScope(super.emit, this, name, ...args);
  }

  emitDestroy(): void {
    this.#resource.emitDestroy();
  }

  get asyncId(): number {
    return this.#resource.asyncId();
  }

  get triggerAsyncId(): number {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource(): AsyncResource {
    return this.#resource;
  }
}
