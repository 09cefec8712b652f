// `node:child_process`. The synchronous forms load neither streams nor sockets.

import { ChildProcess } from "./child_process/child.ts";
import defer * as gathering from "./child_process/exec.ts";
import defer * as spawning from "./child_process/spawn.ts";
import defer * as sync from "./child_process/sync.ts";

const exec = (command: unknown, options?: unknown, callback?: unknown) => gathering.exec(command, options, callback);
const execFile = (file: unknown, ...rest: unknown[]) => gathering.execFile(file, ...rest);

for (const run of [exec, execFile]) {
  const value = Object.defineProperty((...args: unknown[]) => gathering.promised(run, args), "name", {
    value: run.name,
  });
  Object.defineProperty(run, Symbol.for("nodejs.util.promisify.custom"), { value });
}

export default {
  ChildProcess,
  exec,
  execFile,
  execFileSync: (file: unknown, args?: unknown, options?: unknown) => sync.execFileSync(file, args, options),
  execSync: (command: unknown, options?: object) => sync.execSync(command, options),
  fork: (modulePath: unknown, args?: unknown, options?: unknown) => spawning.fork(modulePath, args, options),
  spawn: (file: unknown, args?: unknown, options?: unknown) => spawning.spawn(file, args, options),
  spawnSync: (file: unknown, args?: unknown, options?: unknown) => sync.spawnSync(file, args, options),
};
