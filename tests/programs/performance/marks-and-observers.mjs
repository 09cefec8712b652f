import assert from "node:assert/strict";
import { createHistogram, timerify } from "node:perf_hooks";

const summary = (entries) => entries.map(({ name, startTime, duration }) => [name, startTime, duration]);
const observe = (options) =>
  new Promise((resolve) => {
    new PerformanceObserver((list, observer) => {
      observer.disconnect();
      resolve(list.getEntries());
    }).observe(options);
  });

const detail = { list: [1] };
performance.mark("b", { startTime: 30 });
const mark = performance.mark("a", { startTime: 10, detail });
detail.list.push(2);
assert.deepEqual(mark.detail, { list: [1] });

const measures = observe({ entryTypes: ["measure"] });
performance.measure("late", { end: "b", duration: 5 });
performance.measure("whole", "a", "b");
assert.deepEqual(summary(await measures), [
  ["whole", 10, 20],
  ["late", 25, 5],
]);
assert.deepEqual(summary(await observe({ type: "mark", buffered: true })), [
  ["a", 10, 0],
  ["b", 30, 0],
]);

performance.clearMarks("a");
assert.throws(() => performance.measure("gone", "a"), { name: "SyntaxError" });
assert.throws(() => performance.mark("early", { startTime: -1 }), TypeError);
assert.deepEqual(
  performance.getEntries().map(({ name }) => name),
  ["whole", "late", "b"],
);

const histogram = createHistogram();
const calls = observe({ type: "function" });
assert.equal(timerify(Math.max, { histogram })(1, 2), 2);
assert.deepEqual(
  (await calls).map((entry) => [entry.name, entry.detail]),
  [["max", [1, 2]]],
);
assert.equal(histogram.count, 1);
console.log("ok");
