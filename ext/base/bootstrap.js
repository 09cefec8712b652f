/** The module system of the built-ins. It runs once, in the snapshot. @param {string} entry */
// oxlint-disable-next-line no-unused-expressions
(entry) => {
  const { Deno } = /** @type {any} */ (globalThis);
  const { ops } = Deno.core;
  const { op_builtin } = ops;
  /** @type {Record<string, any>} */
  const loaded = { __proto__: null, "ext:ops": ops };
  /** @param {string} id */
  const load = (id) => (loaded[id] ??= op_builtin(id, load));
  load(entry);
  Deno.hooks = load("ext/base/hooks").hooks;
};
