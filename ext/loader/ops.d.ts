declare module "ext:ops" {
  export type ImportAttributes = Record<string, string> | undefined;
  export type ModuleRequest = [specifier: string, attributes: ImportAttributes, isSourcePhase: boolean];

  export function op_commonjs_exports(source: string): [names: string[], reexports: string[]];
  export function op_compile_commonjs(source: string, filename: string): (...args: unknown[]) => unknown;
  export function op_file_path(url: string): string;
  export function op_file_url(path: string): string;
  export function op_module_compile(source: string, url: string): [id: number, requests: ModuleRequest[]];
  export function op_module_evaluate(id: number): Promise<void>;
  export function op_module_link(root: number, url: string, edges: [from: number, name: string, to: number][]): boolean;
  export function op_module_namespace(id: number): Record<string, unknown>;
  export function op_module_set_exports(id: number, values: object): void;
  export function op_module_stalled(id: number): ReturnType<typeof op_throw_site>;
  export function op_module_synthesize(url: string, shape: object): number;
  export function op_read_source(path: string, optional: false): string;
  export function op_read_source(path: string, optional: true): string | null;
  export function op_resolve_import(
    specifier: string,
    parent: string,
    conditions: string[],
    mustExist: boolean,
  ): string;
  export function op_resolve_require(
    specifier: string,
    directory: string,
    modules: string[],
    extensions: string[],
    conditions: string[],
  ): string | null;
  export function op_run_script(source: string, name: string): unknown;
  export function op_source_position(path: string, line: number, column: number): [line: number, column: number];
  export function op_transpile(source: string, path: string): string | [why: string, at: number];
}
