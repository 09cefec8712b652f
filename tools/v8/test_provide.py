"""Each way of providing V8, against a scratch cache and a loopback server. The build itself is a stand-in."""

import gzip
import io
import os
import tempfile
import threading
import unittest
from contextlib import redirect_stderr
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from unittest import mock

import from_source
from provide import provide


def library(contents: str) -> bytes:
    return gzip.compress(f"!<arch>\n{contents}".encode(), mtime=0)


class ProvideTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.entry = scratch / "cargo/.rusty_v8/v1_2_3_librusty_v8_release_x86_64_unknown_linux_gnu_a_gz"
        self.local = scratch / "local.a.gz"
        self.released = scratch / "v1.2.3/librusty_v8_release_x86_64-unknown-linux-gnu.a.gz"
        self.released.parent.mkdir()
        self.released.write_bytes(library("released"))

        handler = partial(SimpleHTTPRequestHandler, directory=scratch)
        server = self.enterContext(HTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)

        variables = {"CARGO_HOME": str(scratch / "cargo"), "WEFT_V8_MIRROR": f"http://127.0.0.1:{server.server_port}"}
        self.enterContext(mock.patch.dict(os.environ, variables, clear=True))
        self.enterContext(mock.patch.object(from_source, "build", return_value=library("built")))
        self.said = self.enterContext(redirect_stderr(io.StringIO()))

    def provided(self) -> bytes:
        provide("1.2.3", "x86_64-unknown-linux-gnu")
        self.assertEqual(list(self.entry.parent.iterdir()), [self.entry])
        return self.entry.read_bytes()

    def name_local(self, archive: bytes) -> None:
        self.local.write_bytes(archive)
        os.environ["WEFT_V8_ARCHIVE"] = str(self.local)

    def test_the_cache_comes_first(self) -> None:
        self.entry.parent.mkdir(parents=True)
        self.entry.write_bytes(library("cached"))
        self.name_local(library("local"))
        self.assertEqual(self.provided(), library("cached"))

    def test_a_local_archive_comes_before_the_download(self) -> None:
        self.name_local(library("local"))
        self.assertEqual(self.provided(), library("local"))

    def test_the_download_comes_before_the_build(self) -> None:
        self.assertEqual(self.provided(), library("released"))

    def test_a_failed_download_leads_to_a_build_and_says_how_long(self) -> None:
        self.released.unlink()
        self.assertEqual(self.provided(), library("built"))
        self.assertRegex(self.said.getvalue(), r"(?s)404.*minutes")

    def test_a_truncated_download_is_not_cached(self) -> None:
        self.released.write_bytes(library("released")[:-4])
        self.assertEqual(self.provided(), library("built"))

    def test_a_bad_local_archive_is_refused(self) -> None:
        self.name_local(gzip.compress(b"<html>"))
        with self.assertRaisesRegex(SystemExit, "WEFT_V8_ARCHIVE: not a static library"):
            self.provided()
        self.assertFalse(self.entry.exists())

    def test_a_target_that_cannot_be_built_names_the_archive_it_needs(self) -> None:
        with self.assertRaisesRegex(SystemExit, "librusty_v8_release_aarch64-apple-darwin"):
            provide("1.2.3", "aarch64-apple-darwin")

    def test_packages_that_cannot_be_installed_are_named(self) -> None:
        self.enterContext(mock.patch.object(from_source, "PACKAGES", {"here": __file__, "absent": str(self.local)}))
        self.enterContext(mock.patch("os.geteuid", return_value=1000))
        with self.assertRaisesRegex(SystemExit, "apt-get install --yes --no-install-recommends absent$"):
            from_source.install_packages()
