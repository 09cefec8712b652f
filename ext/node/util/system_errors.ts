// The names and descriptions of system errors, and the exit codes of signals.

import { systemErrors } from "../../base/errno.ts";
import { outOfRange } from "../../base/errors.ts";
import { validateNumber, validateOneOf } from "../../base/validate.ts";
import { signals } from "../os/constants.ts";

function describe(errno: unknown, part: 0 | 1): string {
  validateNumber(errno, "err");
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw outOfRange("err", "a negative integer", errno);
  return systemErrors.get(errno)?.[part] ?? `Unknown system error ${errno}`;
}

export const getSystemErrorName = (errno: unknown): string => describe(errno, 0);
export const getSystemErrorMessage = (errno: unknown): string => describe(errno, 1);
export const getSystemErrorMap = () => new Map(systemErrors.entries().map(([errno, entry]) => [errno, [...entry]]));

export function convertProcessSignalToExitCode(signal: unknown): number {
  validateOneOf(signal, "signalCode", Object.keys(signals));
  return 128 + (signals as Record<string, number>)[signal];
}
