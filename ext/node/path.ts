// `node:path`.

import posix from "./path/posix.ts";

export default posix;
