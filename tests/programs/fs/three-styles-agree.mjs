import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

const styles = [
  (name) =>
    async (...args) =>
      fs[`${name}Sync`](...args),
  (name) => promisify(fs[name]),
  (name) => fs.promises[name],
];

for (const style of styles) {
  const it = new Proxy({}, { get: (_, name) => style(name) });
  const root = await it.realpath(await it.mkdtemp(`${tmpdir()}/weft 한글 #`));
  try {
    assert.equal(await it.mkdir(`${root}/a/b`, { recursive: true }), `${root}/a`);
    assert.equal(await it.mkdir(`${root}/a/b`, { recursive: true }), undefined);
    assert.equal(await it.mkdir(`${root}/dotted/b/.`, { recursive: true }), `${root}/dotted`);
    await it.symlink(`${root}/a`, `${root}/dotted/b/outside`);
    await it.rm(`${root}/dotted`, { recursive: true });
    const file = `${root}/a/b/file`;
    await it.writeFile(pathToFileURL(file), "é", { flush: true });
    await it.appendFile(Buffer.from(file), "2122", "hex");
    assert.equal(await it.readFile(file, "utf8"), 'é!"');
    await it.truncate(file, 2);
    assert.deepEqual(await it.readFile(file), Buffer.from("é"));

    await it.chmod(file, "640");
    await it.utimes(file, 1.5, new Date(2000));
    const status = await it.stat(file);
    assert.deepEqual([status.size, status.mode & 0o777], [2, 0o640]);
    assert.deepEqual([status.atimeMs, status.mtime], [1500, new Date(2000)]);
    assert.equal((await it.stat(file, { bigint: true })).mtimeNs, 2_000_000_000n);

    await it.symlink("b/file", `${root}/a/link`);
    assert.equal(await it.readlink(`${root}/a/link`), "b/file");
    assert.equal(await it.realpath(`${root}/a/link`), file);
    assert.ok((await it.lstat(`${root}/a/link`)).isSymbolicLink());
    await it.copyFile(file, file);
    await it.cp(`${root}/a`, `${root}/c`, { recursive: true, filter: (from) => !from.endsWith("link") });
    assert.equal(await it.readFile(`${root}/c/b/file`, "utf8"), "é");
    const names = await it.readdir(root, { recursive: true });
    assert.deepEqual(names.toSorted(), ["a", "a/b", "a/b/file", "a/link", "c", "c/b", "c/b/file"]);
    const entries = await it.readdir(`${root}/a`, { withFileTypes: true });
    assert.deepEqual(
      entries.map((entry) => [entry.name, entry.isDirectory()]),
      [
        ["b", true],
        ["link", false],
      ],
    );
    assert.deepEqual(
      (await Array.fromAsync(await it.opendir(`${root}/c`))).map((entry) => entry.name),
      ["b"],
    );

    await assert.rejects(it.rename(`${root}/none`, file), {
      code: "ENOENT",
      message: `ENOENT: no such file or directory, rename '${root}/none' -> '${file}'`,
    });
    await assert.rejects(it.copyFile(file, `${root}/c/b/file`, fs.constants.COPYFILE_EXCL), { code: "EEXIST" });
    await assert.rejects(it.cp(`${root}/a`, `${root}/a/b/inner`, { recursive: true }), { code: "ERR_FS_CP_EINVAL" });
    await assert.rejects(it.readFile(root), { code: "EISDIR" });
    await assert.rejects(it.rm(root), { code: "ERR_FS_EISDIR" });
    await assert.rejects(it.access("a\0b"), { code: "ERR_INVALID_ARG_VALUE" });
  } finally {
    await it.rm(root, { recursive: true });
  }
  assert.equal(fs.existsSync(root), false);
}
console.log("ok");
