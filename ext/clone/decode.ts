// Turns the words in the inbox into a value. `format.rs` describes them.
//
// This is JavaScript because the JIT builds an object from a literal several times faster than V8's
// API can. It runs none of the program's code, whatever the program did to the prototypes.

import { op_inbox_open, op_inbox_text, op_inbox_trim, op_shape_keys } from "ext:ops";
import { hot } from "../base/hot.ts";
import { compileBuilder } from "./decode_code.ts";

/** The status of a message whose words are in place, and which has no attachments. */
export const READY = 1;

const SHARED = 1 << 6;
const HOLE = Symbol("hole");
const CONSTANTS = [undefined, null, false, true, HOLE];
const NOTHING: unknown[] = [];

/**
 * Strings are sliced from a chunk of the message, as one call to Rust costs more than many slices. A
 * slice keeps its chunk alive, so chunks are small.
 */
const CHUNK_BYTES = 1024;
/** Strings up to this long are mostly names and tags, which recur. */
const SHORT = 12;
/** How many objects of a shape are built key by key before it gets code of its own. */
const COMPILE_AFTER = 16;
const MAX_COMPILED = 4096;

const { Array, BigInt, DataView, Date, Function, Int32Array, Map, Set, Uint8Array } = globalThis;
const {
  assign,
  defineProperties,
  defineProperty,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  prototype: objectPrototype,
} = Object;
const { imul } = Math;
const arrayPrototype = Array.prototype;
const method = <T>(fn: unknown) => Function.prototype.call.bind(fn as () => void) as T;
const substring = method<(text: string, start: number, end: number) => string>(String.prototype.substring);
const mapGet = method<(map: object, key: unknown) => any>(Map.prototype.get);
const mapSet = method<(map: object, key: unknown, value: unknown) => void>(Map.prototype.set);
const setAdd = method<(set: object, value: unknown) => void>(Set.prototype.add);
const { getBigUint64, getFloat64 } = Object.getOwnPropertyDescriptors(DataView.prototype);
const DATA_METHODS = {
  getBigUint64: Object.setPrototypeOf(getBigUint64, null),
  getFloat64: Object.setPrototypeOf(getFloat64, null),
};
const bufferOf = method<(view: unknown) => ArrayBuffer>(
  getOwnPropertyDescriptor(getPrototypeOf(Uint8Array.prototype), "buffer")!.get,
);

type ViewClass = new (source: any, offset?: number, length?: number) => ArrayBufferView;

/** In the order of V8's elements kinds. `Float16Array` is not there yet while the snapshot is made. */
const VIEWS: ViewClass[] = [
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigUint64Array,
  BigInt64Array,
  Uint8ClampedArray,
  Float32Array,
  Float64Array,
  globalThis.Float16Array,
  DataView,
];
const ELEMENT_SHIFTS = [0, 0, 1, 1, 2, 2, 3, 3, 0, 2, 3, 1, 0];

/** With methods of its own, which V8 can inline and the program cannot replace. */
const dataOf = (buffer: ArrayBuffer) => defineProperties(new DataView(buffer), DATA_METHODS);

/** `at` is the index of the next word. */
const inbox = { at: 0, words: new Int32Array(0), data: dataOf(new ArrayBuffer(0)) };
const { words: NO_WORDS, data: NO_DATA } = inbox;
let attachments = NOTHING;
/** The objects that references point back to, by position. */
let shared: Map<number, unknown> | undefined;
/** The current chunks, each with the range of words that it covers. */
let narrow = "";
let narrowStart = 0;
let narrowEnd = 0;
let wide = "";
let wideStart = 0;
let wideEnd = 0;

/** Short strings that were read lately, by a hash of their three words. Those and the length are the key. */
const recent = Array.from({ length: 128 }, () => "");
const recentKeys = new Int32Array(recent.length * 4);

/** Assigning would call any setter that the program put on a prototype. */
function define(object: object, key: PropertyKey, value: unknown): void {
  const descriptor = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  defineProperty(object, key, descriptor as PropertyDescriptor);
}

const nextWord = (): number => inbox.words[inbox.at++];

function read(): any {
  const { words, at } = inbox;
  const word = words[at];
  inbox.at = at + 1;
  if ((word & 1) === 0) return word >> 1;
  if ((word & 127) === 15) return builderOf(word >>> 7)();
  if ((word & 127) !== 5) return readUncommon(word);
  inbox.at = at + 1 + (((word >>> 7) + 3) >> 2);
  return latin1(words, at + 1, word >>> 7);
}

/** Also takes every object that is flagged as shared. */
function readUncommon(word: number): unknown {
  const payload = word >>> 7;
  const position = (word & SHARED) === 0 ? -1 : inbox.at - 1;
  switch ((word >> 1) & 31) {
    case 0:
      return CONSTANTS[payload];
    case 1:
      return readDouble();
    case 3:
      return readUtf16(payload);
    case 4:
      return readBigInt(payload >> 1, (payload & 1) === 1);
    case 5:
      return payload === 0 ? mapGet(shared!, nextWord()) : bufferOf(mapGet(shared!, nextWord()));
    case 6:
      return attachments[payload];
    case 7:
      return readFields(remember(position, {}), keysOf(payload));
    case 8:
      return readProperties(remember(position, {}), payload);
    case 9:
      return position < 0 ? readArray(payload) : readElements(remember(position, new Array(payload)), payload);
    case 10:
      return readElements(remember(position, new Array(payload)), payload);
    case 11:
      return remember(position, readDoubles(payload));
    case 12:
      return remember(position, new Date(readDouble()));
    case 13:
      return readMap(remember(position, new Map()), payload);
    case 14:
      return readSet(remember(position, new Set()), payload);
    case 15:
      return remember(position, bufferOf(readBytes(0, payload)));
    case 16:
      return remember(position, new VIEWS[payload](read(), read(), read() / (1 << ELEMENT_SHIFTS[payload])));
    default:
      return remember(position, readBytes(payload, nextWord()));
  }
}

function remember<T>(position: number, object: T): T {
  if (position >= 0) mapSet((shared ??= new Map()), position, object);
  return object;
}

function readDouble(): number {
  return inbox.data.getFloat64((inbox.at += 2) * 4 - 8, true);
}

function readBigInt(digits: number, negative: boolean): bigint {
  const { at, data } = inbox;
  let value = digits === 0 ? 0n : data.getBigUint64(at * 4, true);
  for (let i = 1; i < digits; i++) value |= data.getBigUint64(at * 4 + i * 8, true) << BigInt(i * 64);
  inbox.at += digits * 2;
  return negative ? -value : value;
}

/** The string whose characters are in the words from `start`. */
function latin1(words: Int32Array, start: number, length: number): string {
  if (length > SHORT) return sliceLatin1(start, length);
  if (length === 0) return "";
  const first = words[start];
  const second = length > 4 ? words[start + 1] : 0;
  const third = length > 8 ? words[start + 2] : 0;
  const key = (imul(first ^ imul(second, 0x85ebca6b) ^ third, 0x9e3779b1) >>> 25) << 2;
  if (recentKeys[key] !== first || recentKeys[key + 1] !== second || recentKeys[key + 2] !== third) {
    recentKeys[key] = first;
    recentKeys[key + 1] = second;
    recentKeys[key + 2] = third;
    recentKeys[key + 3] = 0;
    return sliceLatin1(start, length);
  }
  // Only a string that has come twice is kept, which spares the collector the rest.
  if (recentKeys[key + 3] !== length) recent[key >> 2] = sliceLatin1(start, (recentKeys[key + 3] = length));
  return recent[key >> 2];
}

function sliceLatin1(start: number, length: number): string {
  if (start + ((length + 3) >> 2) > narrowEnd) {
    if (length > CHUNK_BYTES / 4) return op_inbox_text(start * 4, length, false);
    narrow = op_inbox_text(start * 4, CHUNK_BYTES, false);
    narrowStart = start;
    narrowEnd = start + CHUNK_BYTES / 4;
  }
  const offset = (start - narrowStart) * 4;
  return substring(narrow, offset, offset + length);
}

function readUtf16(length: number): string {
  const start = inbox.at;
  if ((inbox.at += (length + 1) >> 1) > wideEnd) {
    if (length > CHUNK_BYTES / 8) return op_inbox_text(start * 4, length * 2, true);
    wide = op_inbox_text(start * 4, CHUNK_BYTES, true);
    wideStart = start;
    wideEnd = start + CHUNK_BYTES / 4;
  }
  const offset = (start - wideStart) * 2;
  return substring(wide, offset, offset + length);
}

function readArray(length: number): unknown[] {
  if (length === 0) return [];
  if (length === 1) return [read()];
  if (length === 2) return [read(), read()];
  if (length === 3) return [read(), read(), read()];
  return readElements(new Array(length), length);
}

function readElements(array: unknown[], length: number): unknown[] {
  for (let i = 0; i < length; i++) {
    const value = read();
    if (value === HOLE) continue;
    if (i in arrayPrototype) define(array, i, value);
    else array[i] = value;
  }
  return array;
}

/** Apart from `readElements`, so that V8 keeps these numbers unboxed. */
function readDoubles(length: number): number[] {
  const array = new Array<number>(length);
  for (let i = 0; i < length; i++) {
    if (i in arrayPrototype) define(array, i, readDouble());
    else array[i] = readDouble();
  }
  return array;
}

function put(object: Record<PropertyKey, unknown>, key: PropertyKey, value: unknown): void {
  if (key in objectPrototype) define(object, key, value);
  else object[key] = value;
}

function readProperties(object: {}, count: number): object {
  for (let i = 0; i < count; i++) put(object, read(), read());
  return object;
}

function readFields(object: {}, keys: string[]): object {
  for (let i = 0; i < keys.length; i++) put(object, keys[i], read());
  return object;
}

function readMap(map: object, size: number): object {
  for (let i = 0; i < size; i++) mapSet(map, read(), read());
  return map;
}

function readSet(set: object, size: number): object {
  for (let i = 0; i < size; i++) setAdd(set, read());
  return set;
}

function readBytes(kind: number, length: number): ArrayBufferView {
  const view = kind === 0 ? new Uint8Array(length) : new VIEWS[kind](length >> ELEMENT_SHIFTS[kind]);
  hot.fillFromInbox(view, inbox.at * 4);
  inbox.at += (length + 3) >> 2;
  return view;
}

/** By shape: a function that reads one object of it. */
const builders: (() => object)[] = [];
const shapeKeys = new Map<number, string[]>();
let compiled = 0;

function keysOf(shape: number): string[] {
  let keys = mapGet(shapeKeys, shape);
  if (keys === undefined) mapSet(shapeKeys, shape, (keys = op_shape_keys(shape)));
  return keys;
}

/** The builder of every shape that has had none yet. The last word read says which that is. */
function firstOfShape(): object {
  const shape = inbox.words[inbox.at - 1] >>> 7;
  const keys = keysOf(shape);
  let built = 0;
  builders[shape] = () => {
    if (++built === COMPILE_AFTER && compiled++ < MAX_COMPILED) builders[shape] = compileBuilder(keys, support);
    return readFields({}, keys);
  };
  return builders[shape]();
}

function learnShape(shape: number): () => object {
  while (builders.length <= shape) define(builders, builders.length, firstOfShape);
  return firstOfShape;
}

const builderOf = (shape: number) => (shape < builders.length ? builders[shape] : learnShape(shape));
const support = { inbox, constants: CONSTANTS, latin1, builderOf, readArray, readUncommon };

function readMessage(): unknown {
  inbox.at = narrowEnd = wideEnd = 0;
  shared = undefined;
  const value = read();
  shared = undefined;
  return value;
}

export interface Unpacked {
  attachments: unknown[] | undefined;
}

/** The value of the message in the inbox, given its status. Also tells `unpacked` of any attachments. */
export function unpack(status: number, unpacked?: Unpacked): unknown {
  return status === READY ? readMessage() : readSealed(unpacked);
}

function readSealed(unpacked: Unpacked | undefined): unknown {
  const opened = op_inbox_open();
  const buffer = opened[opened.length - 1] as ArrayBuffer | undefined;
  if (buffer !== undefined) {
    inbox.words = new Int32Array(buffer);
    inbox.data = dataOf(buffer);
  }
  try {
    attachments = opened;
    if (unpacked !== undefined) unpacked.attachments = opened;
    return readMessage();
  } finally {
    attachments = NOTHING;
    if (op_inbox_trim()) assign(inbox, { words: NO_WORDS, data: NO_DATA });
  }
}

export function finishBoot(): void {
  VIEWS[11] = Float16Array;
}
