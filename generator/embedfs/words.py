"""Splits a line of a .embed file or a directive into words."""

from __future__ import annotations

from .faults import Fault, from_os_error

_CODE_POINT_DIGITS = {"u": 4, "U": 8}


def split_line(
    line: str, place: str, column: int = 1, quotes: str = '"`', comment: str = ""
) -> list[tuple[str, str]]:
    """Gives each word and its place. `place` is "file:line", and the line starts at `column`."""
    words = []
    at = 0
    while at < len(line) and line[at] != comment:
        here = f"{place}:{column + at}"
        if line[at].isspace():
            at += 1
        elif line[at] in quotes:
            word, at = _take_quoted(line, at, here)
            if line[at : at + 1].strip():
                raise Fault("a space must follow a quoted word", here)
            words.append((word, here))
        else:
            start = at
            while at < len(line) and not line[at].isspace():
                at += 1
            words.append((line[start:at], here))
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
                try:
                    character = chr(int(line[at + 1 : at + 1 + digits], 16))
                except (ValueError, OverflowError):
                    raise Fault(
                        f"\\{escape} needs a code point of {digits} digits", place
                    ) from None
                at += 1 + digits
        word.append(character)
    if at >= len(line):
        raise Fault(f"the quote is never closed: {line[start:].rstrip()}", place)
    return "".join(word), at + 1


def read_embed_file(path: str) -> list[tuple[str, str]]:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            text = file.read().removeprefix("\ufeff")
    except OSError as error:
        raise from_os_error("read", path, error) from None
    refuse_wide_text(text, path)
    return [
        word
        for number, line in enumerate(text.split("\n"), 1)
        for word in split_line(line, f"{path}:{number}", quotes="\"'`", comment="#")
    ]


def refuse_wide_text(text: str, path: str) -> None:
    if "\0" in text[:1024]:
        raise Fault("the file holds NUL bytes, as UTF-16 does; save it as UTF-8", f"{path}:1:1")
