// The thread's defaults for trying each of a host's addresses in turn.

import { validateInteger } from "../../base/validate.ts";
import { flags } from "../../event_loop/flags.ts";

const MIN_ATTEMPT_TIMEOUT = 10;

export const autoSelect = {
  enabled: !flags.noNetworkFamilyAutoselection,
  attemptTimeout: Math.max(flags.networkFamilyAutoselectionAttemptTimeout ?? 500, MIN_ATTEMPT_TIMEOUT),
};

export function toAttemptTimeout(value: unknown, name: string): number {
  validateInteger(value, name, 1, 2 ** 31 - 1);
  return Math.max(value, MIN_ATTEMPT_TIMEOUT);
}
