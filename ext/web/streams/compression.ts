// The compression streams, which Weft lacks.

import { notSupported } from "../../base/errors.ts";

export function CompressionStream(): never {
  throw notSupported("CompressionStream");
}

export function DecompressionStream(): never {
  throw notSupported("DecompressionStream");
}
