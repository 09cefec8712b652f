// What `node:dns` and `node:dns/promises` have alike. Weft speaks no DNS of its own, so the resolvers fail by name.

import { lacking } from "../../base/errors.ts";
import { getDefaultResultOrder, setDefaultResultOrder } from "./lookup.ts";

const CODES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;
const RECORDS = ["", "4", "6", "Any", "Caa", "Cname", "Mx", "Naptr", "Ns", "Ptr", "Soa", "Srv", "Tlsa", "Txt"];

export function commonMembers(module: string) {
  return {
    getDefaultResultOrder,
    setDefaultResultOrder,
    ...Object.fromEntries(CODES.split(/\s/).map((code) => [code, `E${code}`])),
    EOF: "EOF",
    ...lacking(module, "Resolver", "getServers", "setServers", "reverse", ...RECORDS.map((type) => `resolve${type}`)),
  };
}
