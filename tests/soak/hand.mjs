// A worker that calls exported functions on request. Each answer comes by a port of its own.
import { MessageChannel, Worker, parentPort } from "node:worker_threads";

export class Hand {
  #worker = new Worker(import.meta.filename);

  /** Calls `fn`, an export of the module at `url`. Rejects if the worker ends first. */
  call(url, fn, args = [], transfer = []) {
    const { port1, port2: reply } = new MessageChannel();
    this.#worker.postMessage({ url, name: fn.name, args, reply }, [reply, ...transfer]);
    return new Promise((resolve, reject) => {
      port1.on("message", (answer) => ("error" in answer ? reject(answer.error) : resolve(answer.value)));
      port1.on("close", () => reject(new Dismissed(`${fn.name} got no answer`)));
    });
  }

  async [Symbol.asyncDispose]() {
    await this.#worker.terminate();
  }
}

export class Dismissed extends Error {}

async function answer({ url, name, args, reply }) {
  try {
    const value = await (await import(url))[name](...args);
    reply.postMessage({ value }, value?.port ? [value.port] : []);
  } catch (error) {
    reply.postMessage({ error });
  }
  reply.close();
}

if (import.meta.main) parentPort.on("message", answer);
