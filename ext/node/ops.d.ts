declare module "ext:ops" {
  export function op_parse_flags(words: string[], complaint: string): import("../event_loop/flags.ts").Flags;
}
