process.on("exit", () => {
  process.nextTick(() => process.exit(1));
  queueMicrotask(() => console.log("ok"));
});
