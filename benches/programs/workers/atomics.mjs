import { parentPort, workerData } from "node:worker_threads";

const { question, answer } = workerData;
parentPort.postMessage("ready");
for (let answered = 0; ;) {
  while (Atomics.load(question, 0) === answered) Atomics.wait(question, 0, answered);
  Atomics.store(answer, 0, ++answered);
  Atomics.notify(answer, 0);
}
