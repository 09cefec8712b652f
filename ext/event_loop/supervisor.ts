/** What the loop reports to. `process` fills this in. */
export interface Supervisor {
  /** Returns only if the program handled the error. */
  uncaught(error: unknown, origin?: "uncaughtException" | "unhandledRejection"): void;
  unhandledRejection(reason: unknown, promise: Promise<unknown>): void;
  rejectionHandled(promise: Promise<unknown>): void;
  warn(message: string, type: string, code?: string): void;
  /** Nothing keeps the thread alive. This is the program's chance to add something. */
  beforeExit(): void;
}

export const supervisor = {} as Supervisor;
