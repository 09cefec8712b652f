// The ways in which a thread ends itself.

export const ON_PURPOSE = "on purpose";

export const deaths = {
  exit: () => process.exit(7),
  uncaught: () =>
    new Promise(() =>
      setImmediate(() => {
        throw new Error(ON_PURPOSE);
      }),
    ),
  heap() {
    for (const kept = []; ;) kept.push(new Array(10_000).fill(0.5));
  },
};
