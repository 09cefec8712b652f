import { toList } from "../wait_options.ts";

/** A task's result, with the parts of it that are moved and not copied. */
export class Moved {
  readonly value: unknown;
  readonly list: object[];
  #brand = true;

  constructor(value: unknown, list: Iterable<object>) {
    this.value = value;
    this.list = toList(list, "list");
  }

  static is(value: unknown): value is Moved {
    return typeof value === "object" && value !== null && #brand in value;
  }
}
