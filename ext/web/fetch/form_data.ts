// `FormData`.

import type { InspectOptions } from "node:util";
import { invalidArgType, invalidThis } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import defer * as blobs from "../blob.ts";
import { defineInterface, INSPECT, inspectAs } from "../webidl.ts";
import { definePairIteration, type Pair, requireArguments, toUsvString } from "./idl.ts";

export type Entry = Pair<string | blobs.File>;

const TYPE = { name: "FormData" };

function toEntry(name: unknown, value: unknown, filename: unknown): Entry {
  const key = toUsvString(name);
  if (typeof value === "string" || !blobs.isBlob(value)) {
    if (filename !== undefined) throw invalidArgType("value", "Blob", value);
    return [key, toUsvString(value)];
  }
  if (value instanceof blobs.File && filename === undefined) return [key, value];
  // The options are the Blob's own `type`, and `lastModified` if it is a File.
  return [key, new blobs.File([value], filename === undefined ? "blob" : `${filename}`, value)];
}

let entriesOf!: (form: unknown) => Entry[];

export class FormData {
  #entries: Entry[] = [];
  declare [Symbol.iterator]: () => IterableIterator<Entry>;

  static {
    entriesOf = (form) => {
      if (typeof form === "object" && form !== null && #entries in form) return form.#entries;
      throw invalidThis("FormData");
    };
  }

  constructor(form: unknown = undefined) {
    if (form !== undefined)
      throw new TypeError("FormData constructor: Argument 1 could not be converted to: undefined.");
    markPlatformObject(this, TYPE);
  }

  append(name: string, value: unknown, filename: unknown = undefined): void {
    requireArguments("FormData.append", arguments.length, 2);
    entriesOf(this).push(toEntry(name, value, filename));
  }

  delete(name: string): void {
    const matches = matcher("delete", arguments.length, name);
    this.#entries = entriesOf(this).filter((entry) => !matches(entry));
  }

  get(name: string): Entry[1] | null {
    return entriesOf(this).find(matcher("get", arguments.length, name))?.[1] ?? null;
  }

  getAll(name: string): Entry[1][] {
    const matches = matcher("getAll", arguments.length, name);
    return entriesOf(this).flatMap((entry) => (matches(entry) ? [entry[1]] : []));
  }

  has(name: string): boolean {
    return entriesOf(this).some(matcher("has", arguments.length, name));
  }

  set(name: string, value: unknown, filename: unknown = undefined): void {
    requireArguments("FormData.set", arguments.length, 2);
    const entry = toEntry(name, value, filename);
    const entries = entriesOf(this);
    const first = entries.findIndex(([key]) => key === entry[0]);
    if (first < 0) entries.push(entry);
    else this.#entries = entries.filter(([key]) => key !== entry[0]).toSpliced(first, 0, entry);
  }

  [INSPECT](depth: number, options: InspectOptions): unknown {
    if (!(#entries in this)) return this;
    const groups = Map.groupBy(this.#entries, ([name]) => name);
    const fields = Array.from(groups, ([name, all]) => [name, all.length > 1 ? all.map((one) => one[1]) : all[0][1]]);
    return inspectAs("FormData", Object.fromEntries(fields), depth, options);
  }
}

function matcher(method: string, found: number, name: unknown): (entry: Entry) => boolean {
  requireArguments(`FormData.${method}`, found, 1);
  const key = toUsvString(name);
  return (entry) => entry[0] === key;
}

definePairIteration(FormData, entriesOf);
defineInterface(FormData);
