// `node:constants`, the old home of the constants of `node:os` and `node:fs`.

import { constants } from "./fs/constants.ts";
import { errno, priority, signals } from "./os/constants.ts";

export default Object.freeze({ ...errno, ...priority, ...signals, ...constants });
