"""Turns users' names into C++ names."""

from __future__ import annotations

import os

from ..base.files import read_text

# Keywords, and names that compilers or the C library define as macros. CMake reads the file too.
_RESERVED = read_text(os.path.join(os.path.dirname(__file__), "reserved.txt")).split()


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name not in _RESERVED


def as_identifier(text: str) -> str:
    name = "".join(c if c.isascii() and c.isalnum() else "_" for c in text)
    if not name[:1].isalpha() and not name.startswith("_"):
        name = "_" + name
    return name if is_identifier(name) else name + "_"
