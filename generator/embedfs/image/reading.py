"""Reads the files that go into an image, and notices one that changes meanwhile."""

from __future__ import annotations

import io
from hashlib import sha256

from ..base.files import CHUNK, FileChanged, unreadable
from ..base.stats import FileStat, file_stat

LARGE = 2 << 20  # a file of this size or more is streamed, and hashed on a second core


def check_unchanged(path: str, stat: FileStat) -> None:
    """After a read, this shows that the bytes are those of one version of the file."""
    if file_stat(path) != stat:
        raise FileChanged(path)


def digest_of(path: str) -> bytes:
    digest = sha256()
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(CHUNK):
            digest.update(chunk)
    return digest.digest()


def read_file(path: str, stat: FileStat) -> bytes:
    try:
        with io.FileIO(path) as file:
            data = file.readall()
    except OSError as error:
        raise unreadable(path, error) from None
    check_unchanged(path, stat)
    return data
