declare module "ext:ops" {
  export function op_call_sites(count: number): import("node:util").CallSiteObject[];
  export function op_is_external(value: unknown): boolean;
  export function op_preview_entries(object: object): [entries: unknown[], paired: boolean];

  // From deno_core.
  export function op_get_constructor_name(object: object): string;
  /** Own keys that are not indices. A `filter` of 2 leaves out those that are not enumerable. */
  export function op_get_non_index_property_names(object: object, filter: 0 | 2): (string | symbol)[];
  export function op_get_proxy_details(value: unknown): [target: object | null, handler: object | null] | null;
  export function op_is_arguments_object(value: unknown): boolean;
  export function op_is_async_function(value: unknown): boolean;
  export function op_is_big_int_object(value: unknown): boolean;
  export function op_is_boolean_object(value: unknown): boolean;
  export function op_is_boxed_primitive(value: unknown): boolean;
  export function op_is_data_view(value: unknown): value is DataView;
  export function op_is_date(value: unknown): value is Date;
  export function op_is_generator_function(value: unknown): boolean;
  export function op_is_generator_object(value: unknown): boolean;
  export function op_is_map(value: unknown): value is Map<unknown, unknown>;
  export function op_is_map_iterator(value: unknown): boolean;
  export function op_is_module_namespace_object(value: unknown): boolean;
  export function op_is_number_object(value: unknown): boolean;
  export function op_is_reg_exp(value: unknown): value is RegExp;
  export function op_is_set(value: unknown): value is Set<unknown>;
  export function op_is_set_iterator(value: unknown): boolean;
  export function op_is_string_object(value: unknown): boolean;
  export function op_is_symbol_object(value: unknown): boolean;
  export function op_is_weak_map(value: unknown): boolean;
  export function op_is_weak_set(value: unknown): boolean;
}
