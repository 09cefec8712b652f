/** The functions that Rust calls by name, through `weft_base::hooks::call`. */
export const hooks: Record<string, (...args: never[]) => unknown> = {};
