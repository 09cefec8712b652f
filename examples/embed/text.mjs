// What main.rs offloads.

import { ops } from "weft:host";

/**
 * The most frequent words of `text`, less those that the host calls common.
 * @param {string} text
 * @param {number} most
 */
export function keywords(text, most) {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return [...Map.groupBy(words, (word) => word)]
    .filter(([word]) => !ops.isCommon(word))
    .map(([word, all]) => ({ word, count: all.length }))
    .sort((a, b) => b.count - a.count)
    .slice(0, most);
}

/** @param {string} pattern @param {string} text */
export const matches = (pattern, text) => new RegExp(pattern).test(text);
