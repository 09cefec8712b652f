// A PNG writer that does not compress.

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const LARGEST_BLOCK = 0xffff;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** @param {Uint8Array} bytes */
const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), -1);
/** @param {number} word */
const bigEndian = (word) => Uint8Array.of(word >>> 24, word >>> 16, word >>> 8, word);

/** @param {Uint8Array} bytes */
function adler32(bytes) {
  let low = 1;
  let high = 0;
  for (const byte of bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return (high << 16) | low;
}

/**
 * A zlib stream of stored blocks.
 * @param {Uint8Array} bytes
 */
function store(bytes) {
  /** @type {Uint8Array[]} */
  const parts = [Uint8Array.of(0x78, 0x01)];
  for (let at = 0; at < bytes.length; at += LARGEST_BLOCK) {
    const block = bytes.subarray(at, at + LARGEST_BLOCK);
    const { length } = block;
    const isLast = at + length === bytes.length;
    parts.push(Uint8Array.of(isLast ? 1 : 0, length, length >> 8, ~length, ~length >> 8), block);
  }
  return Buffer.concat([...parts, bigEndian(adler32(bytes))]);
}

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
  return Buffer.concat([SIGNATURE, header, chunk("IDAT", store(rows)), chunk("IEND")]);
}
