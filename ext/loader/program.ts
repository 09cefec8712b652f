import { codedError } from "../base/errors.ts";

/** `entry` is the URL or the file name of this thread's entry module. A pool's worker must not run it. */
export const thisProgram = { entry: undefined as string | undefined, mayRunEntry: true };

export function checkMayRun(name: string): void {
  if (thisProgram.mayRunEntry || name !== thisProgram.entry) return;
  const message = `A task needs a module that imports ${name}, whose top level must not run again. Move what it needs elsewhere.`;
  throw codedError(Error, "ERR_TASK_CAPTURE", message);
}
