// `navigator`.

import { op_cores } from "ext:ops";
import { illegalConstructor } from "../base/errors.ts";
import process from "../node/process.ts";
import { defineInterface } from "./webidl.ts";
import { locks } from "../workers/lock_manager.ts";

const PLATFORMS: Record<string, string> = { "linux x64": "Linux x86_64", "linux arm64": "Linux arm64" };

let languages: readonly string[] | undefined;
const getLanguages = () => (languages ??= Object.freeze([new Intl.Collator().resolvedOptions().locale]));

export class Navigator {
  constructor() {
    throw illegalConstructor();
  }

  get hardwareConcurrency(): number {
    return op_cores();
  }

  get locks(): unknown {
    return locks;
  }

  get language(): string {
    return getLanguages()[0];
  }

  get languages(): readonly string[] {
    return getLanguages();
  }

  get userAgent(): string {
    return `Weft/${process.versions.weft}`;
  }

  get platform(): string {
    const machine = `${process.platform} ${process.arch}`;
    return process.platform === "darwin" ? "MacIntel" : (PLATFORMS[machine] ?? machine);
  }
}

defineInterface(Navigator);

export const navigator: Navigator = Object.create(Navigator.prototype);
