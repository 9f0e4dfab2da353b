"""Keeps users' text as text in each output language. All output is ASCII."""

from __future__ import annotations

import os

# `?` is escaped because two of them could start a trigraph.
_PLAIN = bytes(byte for byte in range(0x20, 0x7F) if byte not in b'"\\?')


def c_string(text: str, keep: str = "") -> str:
    """The inside of a C or C++ string literal."""
    data = os.fsencode(text)
    awkward = set(data.translate(None, _PLAIN + keep.encode()))
    return data.decode("latin-1").translate({byte: f"\\{byte:03o}" for byte in awkward})


def assembler_string(text: str) -> str:
    """The inside of an assembler string, itself inside a C++ string."""
    return c_string(c_string(text))


def comment(text: str) -> str:
    return c_string(text).replace("*", "\\052")
