// `node:cluster`. In a worker, start-up has filled it in already.

import { cluster } from "./cluster/common.ts";
import defer * as primary from "./cluster/primary.ts";

if (cluster.isPrimary) primary.becomePrimary();

export default cluster;
