declare module "ext:ops" {
  export function op_vm_context(sandbox: object | undefined, allowEval: boolean): object;
  export function op_vm_compile(
    global: object,
    source: string,
    filename: string,
    offsets: [line: number, column: number],
    action: boolean | string[],
    extensions: object[],
  ): unknown;
}
