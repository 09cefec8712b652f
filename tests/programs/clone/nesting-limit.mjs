// 8,192 levels arrive whole, in every kind of container. One more throws at the sender.
import assert from "node:assert/strict";

const kinds = {
  object: [(inner) => ({ inner }), (outer) => outer.inner],
  indexed: [(inner) => ({ 0: inner }), (outer) => outer[0]],
  array: [(inner) => [inner], (outer) => outer[0]],
  long: [(inner) => [inner, 1, 2, 3], (outer) => outer[0]],
  map: [(inner) => new Map([[0, inner]]), (outer) => outer.get(0)],
};
for (const [name, [wrap, unwrap]] of Object.entries(kinds)) {
  let value = "core";
  for (let i = 0; i < 8192; i++) value = wrap(value);
  let cloned = structuredClone(value);
  for (let i = 0; i < 8192; i++) cloned = unwrap(cloned);
  assert.equal(cloned, "core", name);
  assert.throws(() => structuredClone(wrap(value)), { name: "DataCloneError", message: /more than 8192 levels/ }, name);
}
console.log("ok");
