// Starts a thread's program.

export type Entry =
  | { kind: "file"; path: string }
  /** `type` is a Web Worker's option. Without it, the module's own format decides. */
  | { kind: "url"; url: string; type?: "classic" | "module" }
  /** `name` is what stack traces call the source. With `print`, its value is printed. */
  | { kind: "eval"; source: string; name: string; print?: boolean };

export function runEntry(entry: Entry): void {
  if (entry.kind === "eval") (0, eval)(entry.source);
}

/** If the entry is still in a top-level await, the text of the warning that says where. */
export function unsettledAwait(): string | undefined {
  return undefined;
}
