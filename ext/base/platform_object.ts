// How the runtime's own objects take part in structured cloning.

import { op_private_symbol } from "ext:ops";

/**
 * What happens to a marked object in a message. With neither `clone` nor `transfer`, sending it
 * throws a DataCloneError.
 */
export interface PlatformType<T = any, Data = any> {
  /** The name under which the receiver finds `revive`, in `ext/clone/platform_types.ts`. */
  name: string;
  /** The object's state, as a cloneable value. */
  clone?(object: T): Data;
  /** Whether the object can be transferred now. Every listed object is asked before any is moved. */
  canTransfer?(object: T, list: readonly object[]): boolean;
  /** Gives up the object's state: a cloneable value, and the ports in it. It must not fail. */
  transfer?(object: T): { data: Data; ports: object[] };
  /** Builds the object on the receiving thread. */
  revive?(data: Data): T;
}

const TYPE = op_private_symbol("weft.platformType");

type Marked = Record<symbol, PlatformType | undefined>;

/** Marks `object`, invisibly, so that it is never cloned as an ordinary object. */
export function markPlatformObject(object: object, type: PlatformType): void {
  (object as Marked)[TYPE] = type;
}

export function platformTypeOf(object: object): PlatformType | undefined {
  return (object as Marked)[TYPE];
}
