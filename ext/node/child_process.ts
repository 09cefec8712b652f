// `node:child_process`. Weft has its synchronous forms. The others fail by name.

import { lacking } from "../base/errors.ts";
import defer * as sync from "./child_process/sync.ts";

export default {
  spawnSync: (file: unknown, args?: unknown, options?: unknown) => sync.spawnSync(file, args, options),
  execFileSync: (file: unknown, args?: unknown, options?: unknown) => sync.execFileSync(file, args, options),
  execSync: (command: unknown, options?: object) => sync.execSync(command, options),
  ...lacking("child_process", "ChildProcess", "exec", "execFile", "fork", "spawn"),
};
