import { notSupported } from "../base/errors.ts";

export function transpile(_source: string, path: string): string {
  throw notSupported(`TypeScript (${path})`);
}
