"""Paths on disk, which we spell with slashes on every system, and paths inside a set."""

from __future__ import annotations

import os


def real_path(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def join(directory: str, name: str) -> str:
    return directory + name if directory.endswith("/") else f"{directory}/{name}"


def is_inside(path: str, directory: str) -> bool:
    return path == directory or path.startswith(join(directory, ""))


def fold(text: str) -> str:
    """The same for any two names that differ only in case or in Unicode normalisation."""
    if text.isascii():
        return text.lower()
    from unicodedata import normalize

    return normalize("NFC", text).casefold()


def is_utf8(text: str) -> bool:
    """Python keeps bytes that are not UTF-8 as lone surrogates."""
    return text.isascii() or not any("\ud800" <= character <= "\udfff" for character in text)


def valid_name(name: str) -> bool:
    """Whether a name can be embedded: UTF-8, with no control character or backslash."""
    if "\\" in name:
        return False
    return name.isprintable() or (
        is_utf8(name) and not any(c < " " or "\x7f" <= c <= "\x9f" for c in name)
    )


def valid_path(path: str) -> bool:
    return all(name not in ("", ".", "..") and valid_name(name) for name in path.split("/"))
