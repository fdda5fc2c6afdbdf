"""A benchmark's file, fetched once and checked against its pinned checksum."""

import hashlib
import os
import tempfile
import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from tom_tasks.errors import InputError


class PinnedFile(NamedTuple):
    url: str
    size: int
    sha256: str


def cache_folder() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("BIP_CACHE") or user_cache / "bip")


def fetch(pinned: PinnedFile) -> Path:
    path = cache_folder() / "datasets" / f"{pinned.sha256[:12]}-{pinned.url.rpartition('/')[2]}"
    if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == pinned.sha256:
        return path
    hint = "download it yourself, and pass its path with --data"
    try:
        with urllib.request.urlopen(pinned.url, timeout=30) as response:
            data = response.read(pinned.size + 1)
    except (OSError, HTTPException) as error:
        raise InputError(f"the download failed ({error})", hint, place=pinned.url) from None
    if hashlib.sha256(data).hexdigest() != pinned.sha256:
        raise InputError("the download does not match its checksum", hint, place=pinned.url)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
        partial.write(data)
    Path(partial.name).replace(path)
    return path
