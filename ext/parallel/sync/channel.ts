// `Channel` and `select`.

import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateArray, validateInteger } from "../../base/validate.ts";
import { pack } from "../../clone/clone.ts";
import { unpack } from "../../clone/decode.ts";
import { currentTask } from "../pool/current.ts";
import { checkOptions, type WaitOptions } from "../wait_options.ts";
import { announce, handleOf, MAX_PERMITS, ops, Shared } from "./shared.ts";
import { block, Line, NO_WAIT, PENDING, type Operation } from "./wait.ts";

type Received<T> = IteratorResult<T, undefined>;

/** The value is cloned, and anything transferred, only once there is room for it. */
function trySend(handle: number, value: unknown, transfer: readonly object[] | undefined, token: number): boolean {
  const status = ops.acquire(handle, 1, token);
  if (status < 0) throw codedError(Error, "ERR_CHANNEL_CLOSED", "The channel is closed");
  if (status === 0) return false;
  const holdings = currentTask()?.holdings;
  if (holdings !== undefined) holdRoom(holdings, handle);
  try {
    pack(value, transfer);
  } catch (error) {
    ops.release(handle, 1);
    throw error;
  } finally {
    holdings?.delete(handle);
  }
  ops.send(handle);
  return true;
}

/** A task that is interrupted while it clones must give the room back. */
function holdRoom(holdings: Map<unknown, () => void>, handle: number): void {
  holdings.set(handle, () => ops.release(handle, 1));
}

function tryReceive<T>(handle: number, token: number): Received<T> | typeof PENDING {
  const status = ops.receive(handle, token);
  if (status === 0) return PENDING;
  return status < 0 ? { value: undefined, done: true } : { value: unpack(status) as T, done: false };
}

const sending = (channel: Shared, value: unknown, transfer: readonly object[] | undefined): Operation<void> => ({
  attempt: (token) => (trySend(handleOf(channel), value, transfer, token) ? undefined : PENDING),
  giveUp: (token) => ops.giveUp(handleOf(channel), token),
});

const receiving = <T>(channel: Shared): Operation<Received<T>> => ({
  attempt: (token) => tryReceive<T>(handleOf(channel), token),
  giveUp: (token) => ops.giveUp(handleOf(channel), token),
});

export class Channel<T> extends Shared {
  #senders = new Line();
  #receivers = new Line();

  constructor(capacity: number) {
    validateInteger(capacity, "capacity", 1, MAX_PERMITS - 1);
    super("Channel", capacity);
  }

  async send(value: T, options?: WaitOptions): Promise<void> {
    const checked = checkOptions(options);
    announce(this, "sends to");
    return this.#senders.join(sending(this, value, checked.transfer), checked);
  }

  sendSync(value: T, options?: WaitOptions): void {
    const checked = checkOptions(options);
    announce(this, "sends to");
    if (!trySend(handleOf(this), value, checked.transfer, NO_WAIT))
      block(sending(this, value, checked.transfer), checked);
  }

  async receive(options?: WaitOptions): Promise<Received<T>> {
    announce(this, "receives from");
    return this.#receivers.join(receiving<T>(this), checkOptions(options));
  }

  receiveSync(options?: WaitOptions): Received<T> {
    const checked = checkOptions(options);
    announce(this, "receives from");
    const received = tryReceive<T>(handleOf(this), NO_WAIT);
    return received === PENDING ? block(receiving<T>(this), checked) : received;
  }

  close(): void {
    announce(this, "closes");
    ops.close(handleOf(this));
  }

  /** Leaving the loop leaves the channel open, for its other receivers. */
  [Symbol.asyncIterator](): AsyncIterator<T> {
    return { next: () => this.receive() };
  }
}

type Selected<T> = Received<T> & { channel: Channel<T> };

/** With no value in any, a channel that is closed gives `done`. */
export async function select<T>(channels: Channel<T>[], options?: WaitOptions): Promise<Selected<T>> {
  validateArray(channels, "channels");
  if (channels.length === 0) throw invalidArgValue("channels", channels, "must not be empty");
  const listed = Array.from(channels, (channel, index) => {
    if (channel instanceof Channel) return channel;
    throw invalidArgType(`channels[${index}]`, "Channel", channel);
  });
  const giveUp = (token: number) => listed.every((channel) => ops.giveUp(handleOf(channel), token));
  function attempt(token: number): Selected<T> | typeof PENDING {
    let selected: Selected<T> | undefined;
    let waits = false;
    try {
      for (const channel of listed) {
        const received = tryReceive<T>(handleOf(channel), token);
        if (received === PENDING) continue;
        if (!received.done) return { ...received, channel };
        selected ??= { ...received, channel };
      }
      waits = selected === undefined;
      return selected ?? PENDING;
    } finally {
      if (!waits) giveUp(token);
    }
  }
  announce(listed[0], "selects from");
  return new Line().join({ attempt, giveUp }, checkOptions(options));
}
