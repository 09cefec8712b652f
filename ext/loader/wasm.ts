// WebAssembly as an ES module. Its imports are modules too.
//
// Departure from the proposal: an exported global is read once, not kept live.

import { op_module_namespace } from "ext:ops";
import { load, resolve, synthesize, fromCompiled, modulesByUrl, type EsModule } from "./esm.ts";
import { compileModule } from "./format.ts";

interface Described {
  module: string;
  name: string;
}

const quote = JSON.stringify;

export function fromWasm(url: string, bytes: Uint8Array): EsModule {
  const { WebAssembly } = globalThis as any;
  const compiled = new WebAssembly.Module(bytes, { builtins: ["js-string"] });
  const specifiers = [...new Set((WebAssembly.Module.imports(compiled) as Described[]).map(({ module }) => module))];
  const names = (WebAssembly.Module.exports(compiled) as Described[]).map(({ name }) => name);

  const instantiate = () => {
    const imports = specifiers.map((specifier) => [specifier, op_module_namespace(load(resolve(specifier, url)).id)]);
    const { exports } = new WebAssembly.Instance(compiled, Object.fromEntries(imports));
    const unwrap = (value: any) => (value instanceof WebAssembly.Global ? value.value : value);
    return Object.fromEntries(names.map((name) => [name, unwrap(exports[name])]));
  };

  // A synthetic module has no imports, so a source module runs those first and then re-exports it.
  const instance = `wasm:${url}`;
  modulesByUrl.set(instance, synthesize(instance, Object.fromEntries(names.map((name) => [name, name])), instantiate));
  const imports = specifiers.map((specifier) => `import ${quote(specifier)};`).join("");
  const exports = `export { ${names.map((name) => quote(name)).join(", ")} } from ${quote(instance)};`;
  return fromCompiled(url, compileModule(imports + exports, url));
}
