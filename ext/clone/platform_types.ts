// Where a receiving thread finds the types of the platform objects in a message.

import type { PlatformType } from "../base/platform_object.ts";
import defer * as keyObject from "../node/crypto/keys.ts";
import defer * as fileHandle from "../node/fs/file_handle.ts";
import defer * as blockList from "../node/net/block_list.ts";
import defer * as socketAddress from "../node/net/socket_address.ts";
import defer * as sockets from "../node/net/transfer.ts";
import defer * as histogram from "../node/perf_hooks/histogram.ts";
import defer * as sync from "../parallel/sync.ts";
import defer * as blob from "../web/blob.ts";
import defer * as abortTransfer from "../web/abort_transfer.ts";
import defer * as cryptoKey from "../web/crypto/key.ts";
import defer * as domException from "../web/dom_exception.ts";
import defer * as readable from "../web/streams/readable.ts";
import defer * as transform from "../web/streams/transform.ts";
import defer * as writable from "../web/streams/writable.ts";

const TYPES: Record<string, () => PlatformType> = {
  Blob: () => blob.blobType,
  AbortSignal: () => abortTransfer.abortSignalType,
  BlockList: () => blockList.blockListType,
  BoundSocket: () => sockets.boundSocketType,
  CryptoKey: () => cryptoKey.cryptoKeyType,
  DOMException: () => domException.domExceptionType,
  File: () => blob.fileType,
  FileHandle: () => fileHandle.fileHandleType,
  Histogram: () => histogram.histogramType,
  KeyObject: () => keyObject.keyObjectType,
  ReadableStream: () => readable.readableStreamType,
  Server: () => sockets.serverType,
  Socket: () => sockets.socketType,
  SocketAddress: () => socketAddress.socketAddressType,
  SyncObject: () => sync.sharedType,
  TransformStream: () => transform.transformStreamType,
  WritableStream: () => writable.writableStreamType,
};

export const platformType = (name: string): PlatformType => TYPES[name]();
