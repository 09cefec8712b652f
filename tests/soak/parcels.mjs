// Numbered messages whose content follows from the number, so that a receiver sees a loss, a repeat or damage.
import assert from "node:assert/strict";
import { cloneByV8, describe, generate, random } from "../programs/clone/fixtures/values.mjs";

/** Few enough that the table of shapes, which only grows, soon has them all. */
const VARIETY = 63;

function contentOf(serial) {
  switch (serial % 32) {
    case 3:
      return `${serial}한`.repeat(3000);
    case 7:
      return new Float64Array(1000).fill(serial);
    case 11:
      return generate(random(serial % VARIETY), { exotic: true });
    default:
      return { name: `parcel ${serial}`, parts: [serial, serial / 3] };
  }
}

/** The arguments of `postMessage`. */
export function parcel(serial) {
  const content = contentOf(serial);
  return [{ serial, content }, content instanceof Float64Array ? [content.buffer] : []];
}

export function assertParcel({ serial, content }, expected = serial) {
  assert.equal(serial, expected, `parcel ${serial} came in place of ${expected}`);
  if (serial % 32 === 11) assert.equal(describe(content), describe(cloneByV8(contentOf(serial))));
  else assert.deepEqual(content, contentOf(serial));
}
