import assert from "node:assert/strict";

const show = (form) =>
  Promise.all(
    [...form].map(async ([name, value]) => [name, value.name ? [value.name, value.type, await value.bytes()] : value]),
  );

// Whatever is put in a form comes back out of its encoding.
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const PIECES = ["a", "é", "🙂", '"', "\r\n", "--", ";", "=", " ", "\\", "name"];
const phrase = () => `x${Array.from({ length: below(6) }, () => PIECES[below(PIECES.length)]).join("")}`;
for (let round = 0; round < 200; round++) {
  const form = new FormData();
  for (let count = below(5); count > 0; count--) {
    const contents = Uint8Array.from({ length: below(40) }, () => [13, 10, 45, 0, 255][below(5)]);
    if (below(2) === 0) form.append(phrase(), phrase());
    else form.append(phrase(), new Blob([contents], { type: "a/b" }), phrase());
  }
  assert.deepEqual(await show(await new Response(form).formData()), await show(form));
}

const parse = (body, type) => new Response(body, { headers: { "content-type": type } }).formData();
const multipart = 'multipart/form-data; boundary="b c"';
const foreign = "\r\n--b c\r\ncontent-disposition: form-data; name=a\r\n\r\n1\r\n--b c--";
assert.deepEqual([...(await parse(foreign, multipart))], [["a", "1"]]);
for (let length = 0; length < foreign.length; length++) {
  await assert.rejects(parse(foreign.slice(0, length), multipart), TypeError);
}
await assert.rejects(parse("a=1", "text/plain"), TypeError);
const encoded = new Response(new URLSearchParams({ "a b": "é&" }));
assert.deepEqual([...(await encoded.formData())], [["a b", "é&"]]);

const form = new FormData();
for (const name of "abac") form.append(name, name);
form.set("a", new Blob([]));
form.delete("c");
assert.deepEqual(
  [[...form.keys()], form.get("a").name, form.getAll("b"), form.has("c")],
  [["a", "b"], "blob", ["b"], false],
);
console.log("ok");
