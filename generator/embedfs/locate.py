"""Finds where a word was written, as neither CMake nor Meson tells a callee its caller's line."""

from __future__ import annotations

import re

_CMAKE_TOKEN = re.compile(
    r"""
      \#\[(?P<fence>=*)\[.*?\](?P=fence)\] | \#[^\n]*
    | \[(?P<level>=*)\[\n?(?P<raw>.*?)\](?P=level)\]
    | "(?P<quoted>(?:[^"\\]|\\.)*)"
    | (?P<bare>(?:[^\s()#"\\]|\\.)(?:[^\s()\\]|\\.)*)
    | (?P<paren>[()])
    """,
    re.VERBOSE | re.DOTALL,
)
_MESON_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | '''(?P<raw>.*?)'''
    | '(?P<quoted>(?:[^'\\]|\\.)*)'
    | (?P<bare>\w+)
    | (?P<paren>[()])
    """,
    re.VERBOSE | re.DOTALL,
)


class _Call:
    def __init__(self, name: str, offset: int) -> None:
        self.name = name.lower()
        self.offset = offset
        self.arguments: list[tuple[str, int]] = []


def _calls(text: str, token: re.Pattern[str]) -> list[_Call]:
    calls = []
    depth = 0
    name = "", 0
    for match in token.finditer(text):
        written = match["quoted"] if match["quoted"] is not None else match["bare"]
        value = match["raw"] if written is None else re.sub(r"\\(\W)", r"\1", written)
        if match["paren"] == "(":
            if depth == 0:
                calls.append(_Call(*name))
            depth += 1
        elif match["paren"]:
            depth = max(depth - 1, 0)
        elif value is not None and depth == 0:
            name = value, match.start()
        elif value is not None:
            calls[-1].arguments.append((value, match.start()))
    return calls


def locate(path: str, target: str | None, words: list[str], number: int | None) -> list[str]:
    """The place of `words[number]` in each call that fits `words` best, or of that call."""
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read()
    except OSError:
        return [path]
    is_meson = path.endswith("meson.build")
    given = {*words, target}
    word = None if number is None else words[number]

    def fit(call: _Call) -> tuple[bool, tuple[bool, int]]:
        written = {value for value, _ in call.arguments}
        likeness = word in written, len(written & given)
        if is_meson:
            return call.name == "custom_target", likeness
        foreign = [value for value in written - given if "$" not in value and ";" not in value]
        return call.name == "embed_resources" and not foreign, likeness

    def place(call: _Call) -> str:
        offsets = [at for value, at in call.arguments if value == word] or [call.offset]
        # Counted from the end, as the target or the set may have the same name as a pattern.
        offset = offsets[max(len(offsets) - words[number:].count(word), 0) if word else 0]
        line = text.count("\n", 0, offset) + 1
        return f"{path}:{line}:{offset - text.rfind(chr(10), 0, offset)}"

    calls = _calls(text, _MESON_TOKEN if is_meson else _CMAKE_TOKEN) or [_Call("", 0)]
    best = max(map(fit, calls))
    return [place(call) for call in calls if fit(call) == best][: 4 if best[0] else 1]
