/** A hash of a payload's contents, by which two threads can agree that they hold the same one. */
export function digest(payload) {
  const bytes = ArrayBuffer.isView(payload)
    ? payload
    : new TextEncoder().encode(typeof payload === "string" ? payload : JSON.stringify(payload));
  let hash = 0;
  for (let i = 0; i < bytes.length; i++) hash = (Math.imul(hash, 31) + bytes[i]) | 0;
  return `${typeof payload} ${bytes.length} ${hash}`;
}
