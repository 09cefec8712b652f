// Weft's ratio to its rival on each row, as bars on a logarithmic scale.

import { capitalize, times } from "./report.mjs";

const WIDTH = 900;
const LEFT = 350;
const RIGHT = WIDTH - 110;
const TOP = 68;
const STEP = 24;
const COLORS = { met: "#2a78c2", missed: "#d9822b", untargeted: "#9aa5b1" };

const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const text = (x, y, words, anchor = "start") =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}">${escape(words)}</text>`;
const rect = (x, y, w, h, fill) => `<rect x="${x}" y="${y}" width="${w}" height="${h}" fill="${fill}"/>`;

export function chart(results) {
  const bars = results.filter(({ ratio }) => ratio);
  const powers = bars.flatMap(({ ratio, row }) => [ratio, row.target ?? 1]).map(Math.log2);
  const low = Math.floor(Math.min(0, ...powers));
  const high = Math.ceil(Math.max(1, ...powers));
  const x = (ratio) => Math.round(LEFT + ((Math.log2(ratio) - low) / (high - low)) * (RIGHT - LEFT));
  const height = TOP + bars.length * STEP + 12;

  const parts = [
    rect(0, 0, WIDTH, height, "white"),
    text(16, 24, "How many times better Weft is than the peer named. A black mark is the target."),
  ];
  Object.entries(COLORS).forEach(([verdict, color], i) => {
    parts.push(rect(640 + i * 80, 14, 12, 12, color), text(656 + i * 80, 24, verdict));
  });
  for (let power = low; power <= high; power++) {
    parts.push(rect(x(2 ** power), TOP - 6, 1, height - TOP, power === 0 ? "#52606d" : "#e4e7eb"));
    parts.push(text(x(2 ** power), TOP - 12, power < 0 ? `1/${2 ** -power}` : `${2 ** power}x`, "middle"));
  }
  bars.forEach(({ row, ratio, rival, met }, index) => {
    const y = TOP + index * STEP;
    const color = met === undefined ? COLORS.untargeted : met ? COLORS.met : COLORS.missed;
    parts.push(text(LEFT - 12, y + 13, row.title, "end"));
    parts.push(rect(Math.min(x(1), x(ratio)), y + 1, Math.max(1, Math.abs(x(ratio) - x(1))), 16, color));
    if (row.target) parts.push(rect(x(row.target) - 1, y - 1, 2, 20, "black"));
    parts.push(text(x(Math.max(1, ratio, row.target ?? 1)) + 8, y + 13, `${times(ratio)} ${capitalize(rival)}`));
  });

  const size = `width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"`;
  const style = 'font-family="sans-serif" font-size="13" fill="#1f2933"';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${style}>\n${parts.join("\n")}\n</svg>\n`;
}
