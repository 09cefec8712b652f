// `node:diagnostics_channel`. Weft's own modules publish nothing.

import { Channel, channel, findChannel, type Name, type Subscriber } from "./diagnostics_channel/channel.ts";
import { BoundedChannel, TracingChannel, type Channels } from "./diagnostics_channel/tracing.ts";

export default {
  Channel,
  BoundedChannel,
  channel,
  hasSubscribers: (name: Name) => findChannel(name)?.hasSubscribers ?? false,
  subscribe: (name: Name, subscriber: Subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (name: Name, subscriber: Subscriber) => channel(name).unsubscribe(subscriber),
  tracingChannel: (nameOrChannels: string | Channels) => new TracingChannel(nameOrChannels),
  boundedChannel: (nameOrChannels: string | Channels) => new BoundedChannel(nameOrChannels),
};
