"""Spells an image as a C++ initialiser, in constant memory."""

from __future__ import annotations

from collections.abc import Iterator

_CHUNK = 1 << 20
_LINE = 2048
_OCTAL_DIGITS = [
    bytes(ord("0") + (byte >> shift & 7) for byte in range(256)) for shift in (6, 3, 0)
]


def as_strings(path: str, start: int, size: int) -> Iterator[bytes]:
    """A compiler reads string literals tens of times faster than a list of numbers."""
    return _spell(path, start, size, b"\\000", b'"', b'"\n')


def as_numbers(path: str, start: int, size: int, unsigned: bool) -> Iterator[bytes]:
    """For MSVC, which limits a string to 65,535 bytes. Braces allow no change of sign."""
    return _spell(path, start, size, b"0000," if unsigned else b"'\\000',", b"", b"\n")


def _spell(
    path: str, start: int, size: int, cell: bytes, opening: bytes, closing: bytes
) -> Iterator[bytes]:
    # Every byte takes the same room, so whole columns of digits can be filled in at once.
    width, first_digit = len(cell), cell.rindex(b"000")
    step = _LINE * width
    with open(path, "rb") as file:
        file.seek(start)
        for done in range(0, size, _CHUNK):
            data = file.read(min(_CHUNK, size - done))
            text = bytearray(cell * len(data))
            for column, digits in enumerate(_OCTAL_DIGITS, first_digit):
                text[column::width] = data.translate(digits)
            lines = (text[at : at + step] for at in range(0, len(text), step))
            yield opening + (closing + opening).join(lines) + closing
