"""Put V8's static library in the `v8` crate's cache, after which plain `cargo` needs no download.

The library comes from the first of these that has it:

1. the cache itself, $CARGO_HOME/.rusty_v8;
2. the gzipped archive that $WEFT_V8_ARCHIVE names;
3. upstream's releases, or the copy of them at the URL in $WEFT_V8_MIRROR;
4. a build from the crate's own sources (from_source.py).
"""

import gzip
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import zlib
from http.client import HTTPException
from pathlib import Path

import from_source

RELEASES = "https://github.com/denoland/rusty_v8/releases/download"
TIMEOUT_SECONDS = 30


def say(message: str) -> None:
    print(f"V8: {message}", file=sys.stderr)


def checked(archive: bytes) -> bytes:
    """`archive`, if it is a whole library. A bad one in the cache would break every later build."""
    try:
        library = gzip.decompress(archive)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"not a whole gzip file ({error})") from error
    if not library.startswith(b"!<arch>\n"):
        raise ValueError("not a static library")
    return archive


def obtain(version: str, target: str, asset: str) -> bytes:
    if local := os.environ.get("WEFT_V8_ARCHIVE"):
        say(f"using {local}")
        try:
            return checked(Path(local).read_bytes())
        except (OSError, ValueError) as error:
            sys.exit(f"V8: cannot use WEFT_V8_ARCHIVE: {error}")

    url = f"{os.environ.get('WEFT_V8_MIRROR') or RELEASES}/{asset}"
    say(f"downloading {url}")
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            return checked(response.read())
    except (OSError, ValueError, HTTPException) as error:
        say(f"the download failed: {error}")

    if target != from_source.TARGET:
        sys.exit(f"V8: only {from_source.TARGET} can be built here. Set WEFT_V8_ARCHIVE to a copy of {asset}.")
    say("building from source instead. This happens once, and takes about 25 minutes on two cores.")
    return from_source.build(version)


def provide(version: str, target: str) -> None:
    asset = f"v{version}/librusty_v8_release_{target}.a.gz"
    cache = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo") / ".rusty_v8"
    entry = cache / re.sub(r"[^A-Za-z0-9]", "_", asset)  # As the crate's build.rs names it.
    if entry.exists():
        return
    archive = obtain(version, target, asset)
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        partial = Path(scratch) / entry.name
        partial.write_bytes(archive)
        partial.replace(entry)
    say(f"stored as {entry}")


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=Path(__file__).parent, text=True).strip()


if __name__ == "__main__":
    provide(output_of("cargo", "pkgid", "v8").rpartition("@")[2], output_of("rustc", "--print", "host-tuple"))
