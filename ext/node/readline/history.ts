// The lines entered before. They are kept in the interface's own fields, which programs read and change.

import type { Interface } from "./interface.ts";

export function remember(rl: Interface, line: string): void {
  const { history } = rl;
  rl.historyIndex = -1;
  if (rl.historySize === 0 || line.trim() === "") return;
  if (history[0] !== line) {
    const earlier = rl.removeHistoryDuplicates ? history.indexOf(line) : -1;
    if (earlier >= 0) history.splice(earlier, 1);
    if (history.unshift(line) > rl.historySize) history.pop();
  }
  rl.emit("history", history);
}

/** Goes to the next older (1) or newer (-1) line that starts with `prefix`. Past either end is the prefix itself. */
export function recall(rl: Interface, direction: 1 | -1, prefix: string): string | undefined {
  const { history } = rl;
  let index = rl.historyIndex + direction;
  if (history.length === 0 || index < -1 || index > history.length) return undefined;
  while (index in history && (!history[index].startsWith(prefix) || history[index] === rl.line)) index += direction;
  rl.historyIndex = index;
  return history[index] ?? prefix;
}
