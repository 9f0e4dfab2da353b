"""Splits a .embed file, or the line of a directive, into words."""

from __future__ import annotations

from ..base.errors import UserError
from ..base.files import read_text
from .model import Word

_CODE_POINT_DIGITS = {"u": 4, "U": 8}


def read_embed_file(path: str) -> list[Word]:
    return [
        word
        for number, line in enumerate(read_text(path).split("\n"), 1)
        for word in split_line(line, f"{path}:{number}", quotes="\"'`", comment="#")
    ]


def split_line(
    line: str, place: str, column: int = 1, quotes: str = '"`', comment: str = ""
) -> list[Word]:
    """`place` is "file:line", and the line starts at `column`."""
    words = []
    at = 0
    while at < len(line) and line[at] != comment:
        here = f"{place}:{column + at}"
        if line[at].isspace():
            at += 1
        elif line[at] in quotes:
            word, at = _take_quoted(line, at, here)
            if line[at : at + 1].strip():
                raise UserError("a space must follow a quoted word", here)
            words.append(Word(word, here))
        else:
            start = at
            while at < len(line) and not line[at].isspace():
                at += 1
            words.append(Word(line[start:at], here))
    return words


def _take_quoted(line: str, start: int, place: str) -> tuple[str, int]:
    r"""In double quotes \\, \" and \u mean what they do in Go. Other escapes are left alone."""
    quote, at = line[start], start + 1
    word = []
    while at < len(line) and line[at] != quote:
        character, escape = line[at], line[at + 1 : at + 2]
        at += 1
        if quote == '"' and character == "\\":
            if escape in ('"', "\\"):
                character, at = escape, at + 1
            elif digits := _CODE_POINT_DIGITS.get(escape):
                character = _code_point(escape, line[at + 1 : at + 1 + digits], place)
                at += 1 + digits
        word.append(character)
    if at >= len(line):
        raise UserError(f"the quote is never closed: {line[start:].rstrip()}", place)
    return "".join(word), at + 1


def _code_point(escape: str, digits: str, place: str) -> str:
    try:
        character = chr(int(digits, 16))
    except (ValueError, OverflowError):
        problem = f"\\{escape} needs a code point of {_CODE_POINT_DIGITS[escape]} digits"
        note = "in double quotes a backslash starts an escape; write a Windows path with /"
        raise UserError(problem, place, note) from None
    # Python spells a byte that is not UTF-8 as one of the surrogates from DC80 to DCFF.
    if "\ud800" <= character <= "\udfff" and not "\udc80" <= character <= "\udcff":
        note = "write the character itself, or its whole code point, as in \\U0001f600"
        raise UserError(f"\\{escape}{digits} is half of a surrogate pair", place, note)
    return character
