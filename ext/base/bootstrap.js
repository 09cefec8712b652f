/** Makes the contents of the snapshot. @param {string} entry */
// oxlint-disable-next-line no-unused-expressions
(entry) => {
  const global = /** @type {any} */ (globalThis);
  const { core } = global.Deno;
  const { ops } = core;
  const { op_builtin } = ops;

  // Every worker would pay for deno_core's own JavaScript, of which Weft runs none. Its modules cannot
  // be removed, so they are emptied, which is why `thaw_core` kept them from being frozen.
  Object.freeze = global.freeze;
  ops.op_set_captured_bootstrap(undefined);
  delete ops.op_get_ext_import_meta_proto().log;
  const callbacks = Object.keys(core).filter((name) => name.startsWith("__"));
  for (const object of [core, global.__bootstrap.primordials]) {
    for (const key of Reflect.ownKeys(object)) Reflect.deleteProperty(object, key);
  }
  for (const name of ["freeze", "__bootstrap", "console", "queueMicrotask"]) delete global[name];

  // What `JsRuntime` looks for as it boots.
  const unused = Function.prototype;
  for (const name of [...callbacks, "__setTickInfo", "__setImmediateInfo", "__setTimerInfo"]) core[name] = unused;
  Object.assign(core, { ops, setUpAsyncStub: unused, runImmediateCallbacks: unused, errorConstructors: { TypeError } });
  core.buildCustomError = (/** @type {string} */ _class, /** @type {string} */ message) => new TypeError(message);

  /** @type {Record<string, any>} */
  const loaded = { __proto__: null, "ext:ops": ops };
  /** The module system of the built-ins. @param {string} id */
  const load = (id) => (loaded[id] ??= op_builtin(id, load));
  load(entry);
  global.Deno = { core, hooks: load("ext/base/hooks").hooks };
};
