import defer * as wasm from "./fetch/wasm.ts";

/** Gives `WebAssembly` the two functions that take a Response. */
export function installWasmStreaming(): void {
  const { WebAssembly } = globalThis as any;
  const { compile, instantiate } = WebAssembly;
  Object.assign(WebAssembly, {
    compileStreaming: async (source: unknown, ...rest: unknown[]) => compile(await wasm.moduleBytes(source), ...rest),
    instantiateStreaming: async (source: unknown, ...rest: unknown[]) =>
      instantiate(await wasm.moduleBytes(source), ...rest),
  });
}
