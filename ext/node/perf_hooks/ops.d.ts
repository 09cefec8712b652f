declare module "ext:ops" {
  export function op_histogram_create(lowest: bigint, highest: bigint, figures: number): SharedArrayBuffer | null;
  export function op_histogram_read(id: number, statistic: number, percentile: number): any;
  export function op_histogram_update(id: number, update: number, operand: number | bigint): void;
}
