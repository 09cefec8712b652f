// Random additions, removals and dispatches, some from inside listeners, against the DOM standard's list.
// Unlike the standard, Node can call a listener during the dispatch in which it was added.
import assert from "node:assert/strict";
import { getEventListeners, setMaxListeners } from "node:events";

class Model {
  list = [];

  addEventListener(_type, callback, { capture, once }) {
    if (!this.#find(callback, capture)) this.list.push({ callback, capture, once });
  }

  removeEventListener(_type, callback, { capture }) {
    const found = this.#find(callback, capture);
    this.list = this.list.filter((entry) => entry !== found);
  }

  dispatchEvent({ type }) {
    for (const entry of this.list.slice()) {
      if (!this.list.includes(entry)) continue;
      if (entry.once) this.removeEventListener(type, entry.callback, entry);
      entry.callback();
    }
  }

  #find(callback, capture) {
    return this.list.find((entry) => entry.callback === callback && entry.capture === capture);
  }
}

function play(target, seed, listenersOf) {
  const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const log = [];
  let depth = 0;
  const callbacks = Array.from({ length: 5 }, (_, id) => () => {
    log.push(id);
    if (depth < 3) step();
  });
  function step() {
    const [action, callback] = [random(5), callbacks[random(5)]];
    const options = { capture: random(2) === 0, once: random(3) === 0 };
    depth++;
    if (action < 3) target.addEventListener("x", callback, options);
    else if (action === 3) target.removeEventListener("x", callback, options);
    else target.dispatchEvent(new Event("x"));
    depth--;
  }
  for (let i = 0; i < 100; i++) step();
  return { log, left: listenersOf().map((callback) => callbacks.indexOf(callback)) };
}

for (let seed = 1; seed <= 30; seed++) {
  const [target, model] = [new EventTarget(), new Model()];
  setMaxListeners(0, target);
  const expected = play(model, seed, () => model.list.map(({ callback }) => callback));
  assert.ok(expected.log.length > 0);
  assert.deepEqual(
    play(target, seed, () => getEventListeners(target, "x")),
    expected,
    `seed ${seed}`,
  );
}
console.log("ok");
