// Parcels through ports that move from thread to thread, and through a broadcast channel.
import assert from "node:assert/strict";
import { once } from "node:events";
import { BroadcastChannel, MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { assertParcel, parcel } from "../parcels.mjs";

export function send(port, from, to) {
  for (let serial = from; serial < to; serial++) port.postMessage(...parcel(serial));
  return { port };
}

export function receive(port, serial, to) {
  for (let waiting; serial < to && (waiting = receiveMessageOnPort(port));) assertParcel(waiting.message, serial++);
  return new Promise((resolve) => {
    if (serial === to) return resolve({ port });
    port.on("message", function listener(message) {
      assertParcel(message, serial++);
      if (serial === to) resolve({ port: port.off("message", listener) });
    });
  });
}

/** Both ends of a channel are passed among the residents while parcels are in flight. */
export async function relay({ rng, residents, count }) {
  const total = 1 + rng.below(1000);
  async function travel(port, step) {
    for (let from = 0, to; from < total; from = to) {
      to = Math.min(total, from + 1 + rng.below(100));
      ({ port } = await rng.pick(residents.hands).call(import.meta.url, step, [port, from, to], [port]));
      count("port transfers", 2);
    }
    return port;
  }
  const { port1, port2 } = new MessageChannel();
  const [sender, receiver] = await Promise.all([travel(port1, send), travel(port2, receive)]);
  receiver.on("message", ({ serial }) => assert.fail(`parcel ${serial} came again`));
  sender.close();
  await once(receiver, "close");
  count("messages", total);
}

export function listen(name, total, ready) {
  const channel = new BroadcastChannel(name);
  ready.close();
  let serial = 0;
  return new Promise((resolve) => {
    channel.onmessage = ({ data }) => {
      assertParcel(data, serial++);
      if (serial === total) resolve(channel.close());
    };
  });
}

let broadcasts = 0;

export async function broadcast({ rng, residents, count }) {
  const [name, total] = [`soak ${broadcasts++}`, 1 + rng.below(200)];
  const listeners = [];
  for (const hand of residents.hands) {
    const { port1, port2: ready } = new MessageChannel();
    listeners.push(hand.call(import.meta.url, listen, [name, total, ready], [ready]));
    await once(port1.on("message", assert.fail), "close");
  }
  const channel = new BroadcastChannel(name);
  for (let serial = 0; serial < total; serial++) channel.postMessage(parcel(serial)[0]);
  channel.close();
  await Promise.all(listeners);
  count("messages", total * listeners.length);
}
