// `node:http2`, of which only the constants are here. Clients that speak both versions of HTTP, such as undici, got
// and superagent, read them as they load.

import { lacking } from "../base/errors.ts";
import { STATUS_CODES } from "./http/names.ts";

const FIELDS = `:authority :method :path :protocol :scheme :status accept accept-charset accept-encoding accept-language
accept-ranges access-control-allow-credentials access-control-allow-headers access-control-allow-methods
access-control-allow-origin access-control-expose-headers access-control-max-age access-control-request-headers
access-control-request-method age allow alt-svc authorization cache-control connection content-disposition
content-encoding content-language content-length content-location content-md5 content-range content-security-policy
content-type cookie date dnt early-data etag expect expect-ct expires forwarded from host http2-settings if-match
if-modified-since if-none-match if-range if-unmodified-since keep-alive last-modified link location max-forwards origin
prefer priority proxy-authenticate proxy-authorization proxy-connection purpose range referer refresh retry-after server
set-cookie strict-transport-security te timing-allow-origin tk trailer transfer-encoding upgrade
upgrade-insecure-requests user-agent vary via warning www-authenticate x-content-type-options x-forwarded-for
x-frame-options x-xss-protection`;

const METHODS = `ACL BASELINE-CONTROL BIND CHECKIN CHECKOUT CONNECT COPY DELETE GET HEAD LABEL LINK LOCK MERGE MKACTIVITY
MKCALENDAR MKCOL MKREDIRECTREF MKWORKSPACE MOVE OPTIONS ORDERPATCH PATCH POST PRI PROPFIND PROPPATCH PUT REBIND REPORT
SEARCH TRACE UNBIND UNCHECKOUT UNLINK UNLOCK UPDATE UPDATEREDIRECTREF VERSION-CONTROL`;

/** In the order of their codes. */
const ERRORS = `NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR SETTINGS_TIMEOUT STREAM_CLOSED FRAME_SIZE_ERROR
REFUSED_STREAM CANCEL COMPRESSION_ERROR CONNECT_ERROR ENHANCE_YOUR_CALM INADEQUATE_SECURITY HTTP_1_1_REQUIRED`;

const constants: Record<string, string | number> = {};

function define(prefix: string, name: string, value: string | number): void {
  constants[prefix + name.replace(":", "").replace(/[ -]/g, "_").toUpperCase()] = value;
}

for (const field of FIELDS.split(/\s/)) define("HTTP2_HEADER_", field, field);
for (const method of METHODS.split(/\s/)) define("HTTP2_METHOD_", method, method);
for (const [code, name] of ERRORS.split(/\s/).entries()) define("NGHTTP2_", name, code);
for (const [code, name] of Object.entries({ ...STATUS_CODES, 418: "Teapot" })) define("HTTP_STATUS_", name!, +code);

export default {
  ...lacking("http2", "connect", "createServer", "createSecureServer", "performServerHandshake"),
  ...lacking("http2", "getDefaultSettings", "getPackedSettings", "getUnpackedSettings"),
  ...lacking("http2", "Http2ServerRequest", "Http2ServerResponse"),
  constants,
  sensitiveHeaders: Symbol("sensitiveHeaders"),
};
