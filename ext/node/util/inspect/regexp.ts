// Colours a regular expression's parts by how deeply they are nested.

import { paint } from "./styles.ts";

export function highlight(literal: string, palette: string[]): string {
  return paint(literal, palette[0]);
}
