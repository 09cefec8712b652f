// The primary: it starts workers, follows their lives, and opens the sockets that they ask for.

import { invalidArgValue } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import process from "../process.ts";
import { cluster as common, Worker } from "./common.ts";
import { Link } from "./link.ts";
import defer * as spawning from "../child_process/spawn.ts";
import defer * as shares from "./shares.ts";

const SCHED_NONE = 1;
const SCHED_RR = 2;

const cluster = common as typeof common & {
  workers: Record<number, Worker>;
  settings: Record<string, any>;
  schedulingPolicy: number;
};

const links = new WeakMap<Worker, Link>();
/** Those whose channels are still open. */
const connected = new Set<Worker>();
let lastId = 0;
/** It is fixed by the first `setupPrimary` or `fork`. */
let policy: number | undefined;

function setupPrimary(options?: object): void {
  policy ??= cluster.schedulingPolicy;
  if (policy !== SCHED_NONE && policy !== SCHED_RR) {
    policy = undefined;
    throw invalidArgValue("cluster.schedulingPolicy", cluster.schedulingPolicy);
  }
  const defaults = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false };
  const settings = (cluster.settings = { ...defaults, ...cluster.settings, ...options });
  nextTick(() => cluster.emit("setup", settings));
}

/** Emits on the worker, and then on the module. */
function announce(worker: Worker, name: string, ...args: unknown[]): void {
  worker.emit(name, ...args);
  cluster.emit(name, worker, ...args);
}

function linkTo(worker: Worker): Link {
  const link: Link = new Link(worker.process, {
    online() {
      worker.state = "online";
      announce(worker, "online");
    },
    open(request, reply) {
      // It is about to read that it must close everything.
      if (!worker.exitedAfterDisconnect) shares.join(link, request, policy === SCHED_RR, reply);
    },
    listening({ address }) {
      worker.state = "listening";
      announce(worker, "listening", {
        addressType: undefined,
        address: null,
        port: undefined,
        fd: undefined,
        ...address,
      });
    },
    close: ({ key }) => shares.leave(link, key),
    leaving(_, reply) {
      worker.exitedAfterDisconnect = true;
      reply();
    },
  });
  links.set(worker, link);
  return link;
}

function fork(env?: object): Worker {
  setupPrimary();
  const { exec, args, cwd, execArgv, gid, serialization, silent, stdio, uid } = cluster.settings;
  const id = ++lastId;
  const variables = { ...process.env, ...env, NODE_UNIQUE_ID: id };
  const child = spawning.fork(exec, args, { cwd, env: variables, execArgv, gid, serialization, silent, stdio, uid });
  const worker = (cluster.workers[id] = new Worker({ id, process: child }));
  worker.on("message", (message, handle) => cluster.emit("message", worker, message, handle));
  nextTick(() => cluster.emit("fork", worker));
  // Without descriptors to spare, there is no channel, and only an error follows.
  if (!child.connected) return worker;

  const link = linkTo(worker);
  connected.add(worker);
  const note = (state: Worker["state"]) => {
    shares.leaveAll(link);
    if (worker.isDead() && !worker.isConnected()) delete cluster.workers[id];
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    worker.state = state;
  };
  child.once("disconnect", () => {
    connected.delete(worker);
    note(worker.state === "dead" ? "dead" : "disconnected");
    announce(worker, "disconnect");
  });
  child.once("exit", (code, signal) => {
    note("dead");
    announce(worker, "exit", code, signal);
  });
  return worker;
}

function disconnect(callback?: unknown): void {
  let waiting = connected.size + 1;
  const oneLess = () => --waiting === 0 && typeof callback === "function" && callback();
  for (const worker of connected) {
    worker.process.once("disconnect", () => nextTick(oneLess));
    if (worker.isConnected()) worker.disconnect();
  }
  nextTick(oneLess);
}

export function becomePrimary(): void {
  const schedulingPolicy = process.env.NODE_CLUSTER_SCHED_POLICY === "none" ? SCHED_NONE : SCHED_RR;
  Object.assign(cluster, { workers: {}, settings: {}, SCHED_NONE, SCHED_RR, schedulingPolicy });
  Object.assign(cluster, { setupPrimary, setupMaster: setupPrimary, fork, disconnect });
  Object.assign(Worker.prototype, {
    disconnect(this: Worker) {
      this.exitedAfterDisconnect = true;
      delete cluster.workers[this.id];
      const link = links.get(this);
      link?.tell("disconnect");
      if (link !== undefined) shares.retire(link);
      return this;
    },

    destroy(this: Worker, signal?: unknown) {
      this.process.kill(signal || "SIGTERM");
    },
  });
}
