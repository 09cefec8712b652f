// The row of the main table on a file pipeline. `main.mjs` describes the fields.

export const pipelineRows = [
  {
    name: "pipeline",
    title: "Read, gunzip, split and hash a log, per 1,000 lines",
    command: ["pipeline.mjs"],
    target: 1,
    against: "node",
  },
];
