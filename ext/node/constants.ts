// `node:constants`: the constants of `node:os` and `node:fs` in one object, as old packages expect.

import fs from "./fs.ts";
import os from "./os.ts";

const { dlopen, errno, priority, signals } = os.constants;

export default Object.freeze({ ...dlopen, ...errno, ...priority, ...signals, ...fs.constants });
