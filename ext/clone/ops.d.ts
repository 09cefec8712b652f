declare module "ext:ops" {
  export interface HotOps {
    packPlain(value: unknown): boolean;
    clonePlain(value: unknown): number;
    fillFromInbox(target: ArrayBufferView, start: number): void;
  }

  export function op_forbid_detaching(value: unknown): void;
  export function op_inbox_open(): unknown[];
  export function op_inbox_text(start: number, length: number, wide: boolean): string;
  export function op_inbox_trim(): boolean;
  export function op_loop_back(): number;
  export function op_pack(value: unknown, transfer: readonly object[]): void;
  export function op_shape_keys(id: number): string[];
}
