// `node:dgram`.

import { Socket } from "./dgram/socket.ts";

function createSocket(...args: ConstructorParameters<typeof Socket>): Socket {
  return new Socket(...args);
}

export default { createSocket, Socket };
