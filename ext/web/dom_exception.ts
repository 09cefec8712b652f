// `DOMException` and `QuotaExceededError`. As in Node, the name may be given as `{ name, cause }`.

import { markPlatformObject, type PlatformType } from "../base/platform_object.ts";
import { defineConstants, defineHidden, defineInterface, toDictionary } from "./webidl.ts";

/** Each legacy code, from 1 up: its constant, and the error name that has it. */
const LEGACY_CODES: [constant: string, name?: string][] = [
  ["INDEX_SIZE_ERR", "IndexSizeError"],
  ["DOMSTRING_SIZE_ERR"],
  ["HIERARCHY_REQUEST_ERR", "HierarchyRequestError"],
  ["WRONG_DOCUMENT_ERR", "WrongDocumentError"],
  ["INVALID_CHARACTER_ERR", "InvalidCharacterError"],
  ["NO_DATA_ALLOWED_ERR"],
  ["NO_MODIFICATION_ALLOWED_ERR", "NoModificationAllowedError"],
  ["NOT_FOUND_ERR", "NotFoundError"],
  ["NOT_SUPPORTED_ERR", "NotSupportedError"],
  ["INUSE_ATTRIBUTE_ERR", "InUseAttributeError"],
  ["INVALID_STATE_ERR", "InvalidStateError"],
  ["SYNTAX_ERR", "SyntaxError"],
  ["INVALID_MODIFICATION_ERR", "InvalidModificationError"],
  ["NAMESPACE_ERR", "NamespaceError"],
  ["INVALID_ACCESS_ERR", "InvalidAccessError"],
  ["VALIDATION_ERR"],
  ["TYPE_MISMATCH_ERR", "TypeMismatchError"],
  ["SECURITY_ERR", "SecurityError"],
  ["NETWORK_ERR", "NetworkError"],
  ["ABORT_ERR", "AbortError"],
  ["URL_MISMATCH_ERR", "URLMismatchError"],
  ["QUOTA_EXCEEDED_ERR", "QuotaExceededError"],
  ["TIMEOUT_ERR", "TimeoutError"],
  ["INVALID_NODE_TYPE_ERR", "InvalidNodeTypeError"],
  ["DATA_CLONE_ERR", "DataCloneError"],
];

export class DOMException extends Error {
  #name: string;
  #message: string;

  constructor(message = "", options: string | { name?: string; cause?: unknown } = "Error") {
    const isDictionary = typeof options === "object" && options !== null;
    super(undefined, isDictionary ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${isDictionary ? (options.name ?? "Error") : options}`;
    markPlatformObject(this, domExceptionType);
  }

  override get name(): string {
    return this.#name;
  }

  override get message(): string {
    return this.#message;
  }

  get code(): number {
    return LEGACY_CODES.findIndex(([, name]) => name === this.#name) + 1;
  }
}

interface Amounts {
  quota?: number;
  requested?: number;
}

function toAmount(value: number | undefined, name: string): number | null {
  if (value === undefined) return null;
  const amount = +value;
  if (!Number.isFinite(amount)) throw new TypeError(`options.${name} must be a finite number`);
  if (amount < 0) throw new RangeError(`options.${name} must not be negative`);
  return amount;
}

export class QuotaExceededError extends DOMException {
  #quota: number | null;
  #requested: number | null;

  constructor(message = "", options: Amounts = {}) {
    super(message, "QuotaExceededError");
    const { quota, requested } = toDictionary(options, "options");
    this.#quota = toAmount(quota, "quota");
    this.#requested = toAmount(requested, "requested");
    if (this.#quota !== null && this.#requested !== null && this.#requested < this.#quota) {
      throw new RangeError("options.requested must not be less than options.quota");
    }
  }

  get quota(): number | null {
    return this.#quota;
  }

  get requested(): number | null {
    return this.#requested;
  }
}

defineInterface(DOMException);
defineConstants(DOMException, Object.fromEntries(LEGACY_CODES.map(([constant], index) => [constant, index + 1])));
defineInterface(QuotaExceededError);

interface Cloned extends ErrorOptions {
  name: string;
  message: string;
  stack: string | undefined;
  amounts: Amounts | false;
}

export const domExceptionType: PlatformType<DOMException, Cloned> = {
  name: "DOMException",
  clone: (error) => ({
    name: error.name,
    message: error.message,
    stack: typeof error.stack === "string" ? error.stack : undefined,
    amounts: error instanceof QuotaExceededError && {
      quota: error.quota ?? undefined,
      requested: error.requested ?? undefined,
    },
    ...(Object.hasOwn(error, "cause") && { cause: error.cause }),
  }),
  revive({ message, stack, amounts, ...options }) {
    const error = amounts ? new QuotaExceededError(message, amounts) : new DOMException(message, options);
    defineHidden(error, "stack", stack);
    return error;
  },
};
