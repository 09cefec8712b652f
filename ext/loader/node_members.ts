// The members of those of Node's modules that Weft has in part, or not at all. A leading dot marks
// one that is not a function.

export const nodeMembers: Record<string, string | undefined> = {
  "node:async_hooks": `AsyncLocalStorage createHook executionAsyncId triggerAsyncId executionAsyncResource
    .asyncWrapProviders AsyncResource`,
  "node:buffer": `Buffer transcode isUtf8 isAscii isLatin1 .kMaxLength .kStringMaxLength btoa atob .constants
    .INSPECT_MAX_BYTES Blob resolveObjectURL File`,
  "node:cluster": `.isWorker .isMaster .isPrimary Worker .workers .settings .SCHED_NONE .SCHED_RR .schedulingPolicy
    setupPrimary setupMaster fork disconnect`,
  "node:crypto": `argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman
    createDiffieHellmanGroup createECDH createHash createHmac createMac createPrivateKey createPublicKey
    createSecretKey createSign createVerify diffieHellman generatePrime generatePrimeSync getCiphers getCipherInfo
    getCurves getDiffieHellman getHashes getMacs hkdf hkdfSync parsePKCS12 pbkdf2 pbkdf2Sync generateKeyPair
    generateKeyPairSync generateKey generateKeySync privateDecrypt privateEncrypt publicDecrypt publicEncrypt
    randomBytes randomFill randomFillSync randomInt randomUUID randomUUIDv7 scrypt scryptSync sign setEngine
    timingSafeEqual getFips setFips verify hash encapsulate decapsulate Certificate Cipheriv Decipheriv
    DiffieHellman DiffieHellmanGroup ECDH Hash Hmac KeyObject Sign Verify X509Certificate secureHeapUsed .constants
    .webcrypto .subtle getRandomValues`,
  "node:domain": `Domain createDomain create .active`,
  "node:fs": `appendFile appendFileSync access accessSync chown chownSync chmod chmodSync close closeSync copyFile
    copyFileSync cp cpSync createReadStream createWriteStream exists existsSync fchown fchownSync fchmod fchmodSync
    fdatasync fdatasyncSync fstat fstatSync fsync fsyncSync ftruncate ftruncateSync futimes futimesSync glob
    globSync lchown lchownSync .lchmod .lchmodSync link linkSync lstat lstatSync lutimes lutimesSync mkdir mkdirSync
    mkdtemp mkdtempSync mkdtempDisposableSync mkstemp mkstempSync open openSync openAsBlob openAsBlobSync readdir
    readdirSync read readSync readv readvSync readFile readFileSync readlink readlinkSync realpath realpathSync
    rename renameSync rm rmSync rmdir rmdirSync stat statfs statSync statfsSync symlink symlinkSync truncate
    truncateSync unwatchFile unlink unlinkSync utimes utimesSync watch watchFile writeFile writeFileSync write
    writeSync writev writevSync Dirent Stats ReadStream WriteStream FileReadStream FileWriteStream Utf8Stream Dir
    opendir opendirSync .constants .promises`,
  "node:fs/promises": `access copyFile cp glob open opendir rename truncate rm rmdir mkdir readdir readlink symlink
    lstat stat statfs link unlink chmod lchmod lchown chown utimes lutimes realpath mkdtemp mkdtempDisposable
    mkstemp writeFile appendFile readFile watch .constants`,
  "node:http": `.METHODS .STATUS_CODES Agent ClientRequest IncomingMessage OutgoingMessage Server ServerResponse
    createServer isValidHeaderName isValidHeaderValue validateHeaderName validateHeaderValue get request
    setMaxIdleHTTPParsers setGlobalProxyFromEnv websocketMask websocketUnmask .maxHeaderSize .globalAgent WebSocket
    CloseEvent MessageEvent`,
  "node:http2": `connect .constants createServer createSecureServer getDefaultSettings getPackedSettings
    getUnpackedSettings performServerHandshake .sensitiveHeaders Http2ServerRequest Http2ServerResponse`,
  "node:https": `Agent .globalAgent Server createServer get request`,
  "node:inspector": `open close url waitForDebugger .console Session .Network .NetworkResources .DOMStorage`,
  "node:inspector/promises": `open close url waitForDebugger .console Session .Network .NetworkResources .DOMStorage`,
  "node:module": `.globalPaths isBuiltin createRequire syncBuiltinESMExports Module registerHooks .builtinModules
    runMain register .constants enableCompileCache findPackageJSON flushCompileCache getCompileCacheDir
    stripTypeScriptTypes findSourceMap SourceMap getSourceMapsSupport setSourceMapsSupport`,
  "node:os": `arch availableParallelism cpus endianness freemem getPriority homedir hostname loadavg
    networkInterfaces platform release setPriority tmpdir totalmem type userInfo uptime version machine .constants
    .EOL .devNull`,
  "node:perf_hooks": `Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
    PerformanceObserverEntryList PerformanceResourceTiming monitorEventLoopDelay eventLoopUtilization timerify
    createHistogram createSlidingWindowHistogram importHistogram .performance .constants`,
  "node:punycode": `.version .ucs2 decode encode toASCII toUnicode`,
  "node:repl": `start writer REPLServer .REPL_MODE_SLOPPY .REPL_MODE_STRICT Recoverable isValidSyntax`,
  "node:stream/web": `ReadableStream ReadableStreamTee ReadableStreamDefaultReader ReadableStreamBYOBReader
    ReadableStreamBYOBRequest ReadableByteStreamController ReadableStreamDefaultController TransformStream
    TransformStreamDefaultController WritableStream WritableStreamDefaultWriter WritableStreamDefaultController
    ByteLengthQueuingStrategy CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream
    DecompressionStream`,
  "node:tls": `.CLIENT_RENEG_LIMIT .CLIENT_RENEG_WINDOW .DEFAULT_CIPHERS .DEFAULT_ECDH_CURVE .DEFAULT_MIN_VERSION
    .DEFAULT_MAX_VERSION getCiphers getCertificateCompressionAlgorithms .rootCertificates getCACertificates
    setDefaultCACertificates convertALPNProtocols checkServerIdentity createSecureContext SecureContext TLSSocket
    Server createServer connect`,
  "node:trace_events": `createTracing getEnabledCategories`,
  "node:tty": `isatty ReadStream WriteStream`,
  "node:url": `Url parse resolve resolveObject format URL URLPattern URLSearchParams domainToASCII domainToUnicode
    pathToFileURL fileURLToPath fileURLToPathBuffer urlToHttpOptions`,
  "node:util": `callbackify convertProcessSignalToExitCode debug debuglog deprecate format styleText
    formatWithOptions getCallSites getSystemErrorMap getSystemErrorName getSystemErrorMessage inherits inspect
    isArray isDeepStrictEqual isPartialDeepStrictEqual markPromiseAsHandled promisify stripVTControlCharacters
    toUSVString transferableAbortSignal transferableAbortController aborted .types parseEnv parseArgs TextDecoder
    TextEncoder MIMEType MIMEParams diff debounce throttle setTraceSigInt`,
  "node:v8": `cachedDataVersionTag getHeapSnapshot getHeapStatistics getHeapSpaceStatistics getHeapCodeStatistics
    getCppHeapStatistics setFlagsFromString Serializer Deserializer DefaultSerializer DefaultDeserializer
    deserialize takeCoverage stopCoverage serialize writeHeapSnapshot .promiseHooks queryObjects .startupSnapshot
    setHeapSnapshotNearHeapLimit setHeapProfileNearHeapLimit GCProfiler isStringOneByteRepresentation
    startCpuProfile startHeapProfile`,
  "node:vm": `Script createContext createScript runInContext runInNewContext runInThisContext isContext
    compileFunction measureMemory .constants`,
  "node:wasi": `WASI`,
  "node:worker_threads": `.isInternalThread .isMainThread MessagePort MessageChannel markAsUncloneable
    markAsUntransferable isMarkedAsUntransferable moveMessagePortToContext receiveMessageOnPort .resourceLimits
    postMessageToThread .threadId .threadName .SHARE_ENV Worker .parentPort .workerData BroadcastChannel
    setEnvironmentData getEnvironmentData .locks`,
  "node:zlib": `crc32 crc32c Deflate Inflate Gzip Gunzip DeflateRaw InflateRaw Unzip BrotliCompress BrotliDecompress
    ZstdCompress ZstdDecompress deflate deflateSync gzip gzipSync deflateRaw deflateRawSync unzip unzipSync inflate
    inflateSync gunzip gunzipSync inflateRaw inflateRawSync brotliCompress brotliCompressSync brotliDecompress
    brotliDecompressSync zstdCompress zstdCompressSync zstdDecompress zstdDecompressSync createDeflate createInflate
    createDeflateRaw createInflateRaw createGzip createGunzip createUnzip createBrotliCompress
    createBrotliDecompress createZstdCompress createZstdDecompress .constants .codes ZipEntry ZipFile ZipBuffer
    createZipArchive createZipArchiveSync zipFiles getMaxZipContentSize setMaxZipContentSize`,
  "node:sea": `isSea getAsset getRawAsset getAssetAsBlob getAssetKeys`,
  "node:sqlite": `Database DatabaseSync Statement StatementSync Session .constants backup`,
  "node:test": `expectFailure skip todo only after afterEach before beforeEach describe getTestContext it run suite
    test .mock .snapshot .assert`,
  "node:test/reporters": `dot junit spec tap lcov`,
};
