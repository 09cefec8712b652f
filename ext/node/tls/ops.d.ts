declare module "ext:ops" {
  export type Certificates = { readonly kind: "certificates" };
  export type Identity = { readonly kind: "identity" };
  export type Session = { readonly kind: "session" };

  /** Object identifiers are dotted. A name is a list of its attributes. */
  export type GeneralName = [kind: string, value: string];
  export type Description = [
    raw: ArrayBuffer,
    subject: [oid: string, value: string][],
    issuer: [oid: string, value: string][],
    altNames: GeneralName[] | undefined,
    access: [method: string, location: GeneralName][] | undefined,
    isAuthority: boolean,
    period: [from: number, to: number],
    digests: [sha1: ArrayBuffer, sha256: ArrayBuffer, sha512: ArrayBuffer],
    usages: string[] | undefined,
    serial: ArrayBuffer,
    publicKey: ArrayBuffer,
    curve: string | undefined,
    rsa: [modulus: ArrayBuffer, exponent: ArrayBuffer] | undefined,
  ];

  export type Offer = [suites: number[], groups: number[], protocols: Uint8Array[], identity: Identity | undefined];
  /** Without certificates, the system's and those of NODE_EXTRA_CA_CERTS. */
  export type Trust = [roots: Certificates | undefined, partialChains: boolean];
  export type Step = [
    forPeer: ArrayBuffer | undefined,
    plaintext: ArrayBuffer | undefined,
    stage: "handshake" | "greeted" | "open" | "ended",
    failure: [reason: string, detail: string] | undefined,
  ];

  export function op_tls(name: "newCertificates", args: [pems: string[]]): Certificates;
  export function op_tls(
    name: "newIdentity",
    args: [chains: string[], keys: string[], issuers: Certificates | undefined],
  ): Identity;
  export function op_tls(name: "list", args: [Certificates | "system" | "extra"]): ArrayBuffer[];
  export function op_tls(name: "describe", args: [Identity]): Description | undefined;

  export function op_tls(name: "newClient", args: [servername: string, ...Offer]): Session;
  export function op_tls(name: "newServer", args: []): Session;
  export function op_tls(name: "receive" | "send", args: [Session, Uint8Array | string]): Step;
  export function op_tls(
    name: "accept",
    args: [Session, ...Offer, asksCertificate: boolean, needsCertificate: boolean, ownOrder: boolean],
  ): Step;
  export function op_tls(name: "finish" | "close", args: [Session]): Step;
  export function op_tls(name: "greeting", args: [Session]): [servername?: string, protocols?: string[]];

  // These give `undefined` unless the handshake has ended and the session is not closed.
  export function op_tls(
    name: "agreement",
    args: [Session],
  ): [suite: number, group: number, protocol: string | false] | undefined;
  export function op_tls(name: "verify", args: [Session, ...Trust]): true | [code: string, message: string] | undefined;
  export function op_tls(name: "peerChain", args: [Session, ...Trust]): Description[] | undefined;
  export function op_tls(
    name: "keyingMaterial",
    args: [Session, length: number, label: string, context: Uint8Array | undefined],
  ): ArrayBuffer | undefined;
}
