// A PNG writer.

import { crc32, deflateSync } from "node:zlib";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");

/** @param {number} word */
const bigEndian = (word) => Uint8Array.of(word >>> 24, word >>> 16, word >>> 8, word);

/** @param {string} type @param {Uint8Array[]} data */
function chunk(type, ...data) {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([bigEndian(body.length - type.length), body, bigEndian(crc32(body))]);
}

/**
 * The file for `pixels`: red, green and blue bytes, row by row from the top.
 * @param {{ width: number, height: number, pixels: Uint8Array }} picture
 */
export function encodePng({ width, height, pixels }) {
  const stride = width * 3;
  const rows = new Uint8Array(height * (1 + stride)); // Each row starts with its filter: 0, for none.
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * stride, (y + 1) * stride), y * (1 + stride) + 1);
  const eightBitRgb = Uint8Array.of(8, 2, 0, 0, 0);
  const header = chunk("IHDR", bigEndian(width), bigEndian(height), eightBitRgb);
  return Buffer.concat([SIGNATURE, header, chunk("IDAT", deflateSync(rows)), chunk("IEND")]);
}
