// `weft:sync`.

import { Channel, select } from "./sync/channel.ts";
import { Barrier, Condition } from "./sync/gatherings.ts";
import { Mutex, RwLock, Semaphore } from "./sync/locks.ts";
import { sharedClasses, sharedType } from "./sync/shared.ts";

Object.assign(sharedClasses, { Barrier, Channel, Condition, Mutex, RwLock, Semaphore });

export { sharedType };
export default { Barrier, Channel, Condition, Mutex, RwLock, Semaphore, select };
