/** A worker's `trackUnmanagedFds`: whether the descriptors from its `fs.open` are closed when it ends. */
export const descriptors = { tracked: true };
