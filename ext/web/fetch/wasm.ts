// Compiling WebAssembly from a Response. Compilation begins once the whole body has arrived.

import { codedError, invalidArgType } from "../../base/errors.ts";
import { Response } from "./response.ts";

const unfit = (why: string) => codedError(TypeError, "ERR_WEBASSEMBLY_RESPONSE", `WebAssembly response ${why}`);

export async function moduleBytes(source: unknown): Promise<ArrayBuffer> {
  const response: any = await source;
  if (!((response as unknown) instanceof Response)) throw invalidArgType("source", ["Response", "Promise"], response);
  const type = response.headers.get("content-type");
  if (type?.toLowerCase() !== "application/wasm") throw unfit(`has unsupported MIME type '${type}'`);
  if (!response.ok) throw unfit(`has status code ${response.status}`);
  if (response.bodyUsed) throw unfit("body has already been used");
  return response.arrayBuffer();
}
