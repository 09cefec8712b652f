// The main table's rows on HTTP. They need wrk.

const row = (name, title, program, rest) => ({ name, title, command: [program], against: "node", ...rest });

export const httpRows = [
  row("http-hello", "Hello-world server under wrk, per request", "http_hello.mjs", { target: 1 }),
  row("http-latency", "Cheap route, p99, all cores on jobs; peers: piscina", "http_offload.mjs", {
    target: 2,
    metric: "latency",
  }),
  row("http-jobs", "The same server, per 20 ms job", "http_offload.mjs", { target: 1 }),
];
