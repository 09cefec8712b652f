import assert from "node:assert/strict";
import { posix, win32 } from "node:path";
import querystring from "node:querystring";
import url from "node:url";

assert.equal(posix.join("a", "", "../..", "b/"), "../b/");
assert.equal(posix.resolve("/a/b", "../c/"), "/a/c");
assert.equal(posix.relative("/a/bc", "/a/b/d"), "../b/d");
assert.deepEqual(posix.parse("/a/b.c.d/"), { root: "/", dir: "/a", base: "b.c.d", ext: ".d", name: "b.c" });
assert.equal(win32.resolve("C:\\a", "D:x", "c:b"), "c:\\a\\b");
assert.equal(win32.normalize("//host/share/../a"), "\\\\host\\share\\a");
assert.equal(win32.normalize("a/../C:/b"), ".\\C:\\b");
assert.ok(posix.matchesGlob("a/b/c.ts", "a/**/*.{js,ts}"));
assert.ok(!posix.matchesGlob("a/.b/c.ts", "a/**/*.ts"));

const awkward = "/한 글/#1?/100%\\\n ";
assert.equal(url.fileURLToPath(url.pathToFileURL(awkward).href), awkward);
assert.throws(() => url.fileURLToPath("file:///a%2Fb"), { code: "ERR_INVALID_FILE_URL_PATH" });

const address = new URL("../c?x=1#h", "https://u:p@[::1]:8/a/b/");
const { username, password, host, pathname, search, hash } = address;
assert.deepEqual([username, password, host, pathname, search, hash], ["u", "p", "[::1]:8", "/a/c", "?x=1", "#h"]);
address.searchParams.append("y", "é ~");
address.port = "443";
assert.equal(address.href, "https://u:p@[::1]/a/c?x=1&y=%C3%A9+%7E#h");
address.search = "z=%ff";
assert.deepEqual([...address.searchParams], [["z", "\ufffd"]]);
assert.equal(new URL("x:/.//a").pathname, "//a");
assert.throws(() => new URL("no scheme"), { code: "ERR_INVALID_URL", input: "no scheme" });
assert.throws(() => structuredClone(address), { name: "DataCloneError" });
assert.equal(url.domainToUnicode(url.domainToASCII("한글.example")), "한글.example");

assert.equal(url.parse("HTTP://a:b@Host:1/p q?x=1", true).href, "http://a:b@host:1/p%20q?x=1");
assert.equal(url.resolve("/a/b/c", "../d?e"), "/a/d?e");
assert.deepEqual({ ...querystring.parse("a=1&a=2+3&b") }, { a: ["1", "2 3"], b: "" });
assert.equal(querystring.stringify({ a: [1, "é"], b: null }), "a=1&a=%C3%A9&b=");
console.log("ok");
