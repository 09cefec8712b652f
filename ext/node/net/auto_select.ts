// The thread's defaults for trying each of a host's addresses in turn.

import { validateInteger } from "../../base/validate.ts";

const MIN_ATTEMPT_TIMEOUT = 10;

export const autoSelect = { enabled: true, attemptTimeout: 500 };

export function toAttemptTimeout(value: unknown, name: string): number {
  validateInteger(value, name, 1, 2 ** 31 - 1);
  return Math.max(value, MIN_ATTEMPT_TIMEOUT);
}
