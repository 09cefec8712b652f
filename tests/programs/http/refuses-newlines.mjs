// Nothing that a program passes can start a line of its own.
import assert from "node:assert/strict";
import { ServerResponse, request as clientRequest } from "node:http";
import { PassThrough } from "node:stream";

const respond = () => new ServerResponse({ method: "GET", httpVersionMajor: 1, httpVersionMinor: 1 });
const request = (options) => clientRequest({ createConnection: () => new PassThrough(), ...options });

// U+010A is a line feed once it is cut to a byte.
for (const bad of ["a\r\nb", "a\nb", "a\rb", "a\n", "a\0", "a\u010ab"]) {
  const attempts = {
    ERR_INVALID_HTTP_TOKEN: [
      () => respond().setHeader(bad, "a"),
      () => respond().writeHead(200, [bad, "a"]),
      () => respond().addTrailers({ [bad]: "a" }),
      () => request({ method: bad }),
      () => request({ headers: { [bad]: "a" } }),
    ],
    ERR_INVALID_CHAR: [
      () => respond().setHeader("a", ["a", bad]),
      () => respond().setHeader("a", "a").appendHeader("a", bad),
      () => respond().writeHead(200, { a: bad }),
      () => respond().writeHead(200, [["a", [bad]]]),
      () => respond().writeHead(200, bad),
      () => Object.assign(respond(), { statusMessage: bad }).end(),
      () => respond().addTrailers({ a: bad }),
      () => respond().writeEarlyHints({ link: "</a>", a: bad }),
      () => request({ host: bad }),
      () => request({ headers: ["a", bad] }),
      () => request({ insecureHTTPParser: true, headers: { a: bad } }),
      () => {
        // Node lets this one through.
        const changedLater = ["a"];
        const response = respond().setHeader("a", changedLater);
        changedLater.push(bad);
        response.end();
      },
    ],
    ERR_UNESCAPED_CHARACTERS: [() => request({ path: bad }), () => (request().path = bad)],
  };
  for (const [code, list] of Object.entries(attempts)) {
    for (const attempt of list) assert.throws(attempt, { code }, `${attempt} with ${JSON.stringify(bad)}`);
  }
}
console.log("ok");
