// A `node:http` server answers 64 connections with a line of text.

import { report } from "./lib/bench.mjs";
import { SECONDS, serve, wrk } from "./lib/wrk.mjs";

const body = "Hello, world";
const origin = await serve((_, response) => {
  response.setHeader("Content-Type", "text/plain");
  response.end(body);
});

// Only the warm-up checks each body, since that slows wrk down.
await wrk(origin, { connections: 64, seconds: 1, body });
report({ time: (await wrk(origin, { connections: 64, seconds: SECONDS })).time });
