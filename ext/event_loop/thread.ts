/** Which thread this is. It is set before the program starts, so read it when needed, not at import. */
export const thisThread = {
  id: 0,
  name: "",
  isMain: true,
  /** Whether the process is a Rust host's, and not the program's own. */
  isEmbedded: false,
  /** A worker's `trackUnmanagedFds`: whether the descriptors from its `fs.open` are closed when it ends. */
  tracksDescriptors: true,
};
