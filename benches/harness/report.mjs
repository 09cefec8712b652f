// The results as text and as Markdown.

import { availableParallelism, cpus } from "node:os";

export const capitalize = (name) => name[0].toUpperCase() + name.slice(1);
export const times = (ratio) => `${figure(ratio)}x`;

/** Three digits, rounded down, so that a ratio just short of its target never seems to reach it. */
const figure = (value, roundingMode = "floor") =>
  value.toLocaleString("en-US", { maximumSignificantDigits: 3, roundingMode });

export function describeMachine(runtimes) {
  const versions = runtimes.map(({ name, version }) => `${capitalize(name)} ${version}`);
  return `${versions.join(", ")} on ${availableParallelism()} cores of ${cpus()[0]?.model.trim()}.`;
}

function cellText(cell, { metric }) {
  if (!cell) return "-";
  if (metric === "share" && !cell.failure) return `${figure(cell.value * 100)}%`;
  return cell.failure ?? `${figure(cell.value, "halfExpand")} ${metric === "memory" ? "KiB" : "µs"}`;
}

function verdictText({ met, nonlinear }) {
  if (nonlinear) return "NONLINEAR";
  return met === undefined ? "" : met ? "met" : "MISSED";
}

/** The `header`, the `texts` of one result, and how to lay either out as a `line` of plain text. */
export function tableFor(runtimes, rows) {
  const columns = [
    ["Work", 0, ({ row }) => row.name],
    ...runtimes.map(({ name }) => [capitalize(name), 13, ({ row, cells }) => cellText(cells[name], row)]),
    ["Ratio", 12, ({ ratio, rival }) => (ratio ? `${times(ratio)} ${capitalize(rival)}` : "")],
    ["Target", 10, ({ row }) => (row.target ? `${row.target}x ${row.against ? capitalize(row.against) : "best"}` : "")],
    ...(rows.some((row) => row.tenth) ? [["Growth", 7, ({ growth }) => (growth ? times(growth) : "")]] : []),
    ["Verdict", 9, verdictText],
  ];
  const nameWidth = Math.max(4, ...rows.map((row) => row.name.length));
  return {
    header: columns.map(([title]) => title),
    texts: (result) => columns.map(([, , text]) => text(result)),
    line: (texts) => texts.map((text, i) => (i ? text.padStart(columns[i][1]) : text.padEnd(nameWidth))).join(" "),
  };
}

export function markdown({ header, texts }, results) {
  const lines = [
    header,
    header.map((_, i) => (i ? "--:" : "---")),
    ...results.map((result) => texts(result).with(0, result.row.title)),
  ];
  return lines.map((line) => `| ${line.join(" | ")} |\n`).join("");
}

/** Why each failed run failed, and how many targets were met. */
export function summary(results) {
  const lines = [];
  for (const { row, cells } of results) {
    for (const [name, { failure, output }] of Object.entries(cells)) {
      const cause = /^.*(?:\wError|\bError:|error:).*/m.exec(output)?.[0] ?? output?.trim().split("\n")[0];
      if (failure) lines.push(`${row.name}: ${capitalize(name)} ${failure}${cause && `: ${cause.slice(0, 200)}`}`);
    }
  }
  const judged = results.filter(({ met }) => met !== undefined);
  return [...lines, `${judged.filter(({ met }) => met).length} of ${judged.length} targets met.`].join("\n");
}
