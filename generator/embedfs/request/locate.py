"""Finds where a word was written, as neither CMake nor Meson tells a callee its caller's line."""

from __future__ import annotations

import bisect
import collections
import re
from collections.abc import Iterable, Sequence

from ..base.errors import UserError
from ..base.files import read_text

# A string or comment that is never closed runs to the end, so that no text is read twice.
_CMAKE_TOKEN = re.compile(
    r"""
      \#\[(?P<fence>=*)\[.*?(?:\](?P=fence)\]|\Z) | \#[^\n]*
    | \[(?P<level>=*)\[\n?(?P<raw>.*?)(?:\](?P=level)\]|\Z)
    | "(?P<quoted>(?:[^"\\]|\\.)*)"?
    | (?P<bare>(?:[^\s()#"\\]|\\.)(?:[^\s()\\]|\\.)*)
    | (?P<paren>[()])
    """,
    re.VERBOSE | re.DOTALL,
)
_MESON_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | '''(?P<raw>.*?)(?:'''|\Z)
    | '(?P<quoted>(?:[^'\\]|\\.)*)'?
    | (?P<bare>\w+)
    | (?P<paren>[()])
    """,
    re.VERBOSE | re.DOTALL,
)
_MAX_PLACES = 4


class _WrittenCall:
    """A call as it stands in a build file."""

    def __init__(self, name: str, offset: int) -> None:
        self.name = name.lower()
        self.offset = offset
        self.offsets: dict[str, list[int]] = collections.defaultdict(list)  # of each argument


def _calls(text: str, token: re.Pattern[str]) -> list[_WrittenCall]:
    calls = []
    depth = 0
    name = "", 0
    for match in token.finditer(text):
        written = match["quoted"] if match["quoted"] is not None else match["bare"]
        value = match["raw"] if written is None else re.sub(r"\\(\W)", r"\1", written)
        if match["paren"] == "(":
            if depth == 0:
                calls.append(_WrittenCall(*name))
            depth += 1
        elif match["paren"]:
            depth = max(depth - 1, 0)
        elif value is not None and depth == 0:
            name = value, match.start()
        elif value is not None:
            calls[-1].offsets[value].append(match.start())
    return calls


class Locator:
    """Finds the words of one call in the build file `path`, which it reads once."""

    def __init__(self, path: str, target: str, words: Sequence[str]) -> None:
        try:
            text = read_text(path)
        except UserError:
            text = ""
        self._path = path
        self._words = words
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._numbers = collections.defaultdict(list)
        for number, word in enumerate(words):
            self._numbers[word].append(number)

        is_meson = path.endswith("meson.build")
        given = {*words, target}

        def could_be_ours(call: _WrittenCall) -> bool:
            if is_meson:
                return call.name == "custom_target"
            foreign = call.offsets.keys() - given
            return call.name == "embed_resources" and all("$" in v or ";" in v for v in foreign)

        calls = _calls(text, _MESON_TOKEN if is_meson else _CMAKE_TOKEN) or [_WrittenCall("", 0)]
        ours = [call for call in calls if could_be_ours(call)]
        # With none, a function of the user's made the call, and any call may be the one to it.
        self._max_places = _MAX_PLACES if ours else 1
        self._shared = {call: len(call.offsets.keys() & given) for call in ours or calls}
        self._best = self._likeliest(self._shared)
        self._calls_with = collections.defaultdict(list)
        for call in self._shared:
            for value in call.offsets:
                self._calls_with[value].append(call)

    def places(self, number: int | None) -> list[str]:
        """Where word `number` stands in each call that fits best; for None, the call's start."""
        word = "" if number is None else self._words[number]
        if number is None or word not in self._calls_with:
            return [self._place(call.offset) for call in self._best]
        # Counted from the end, as the target or the set may have the same name as a pattern.
        from_end = len(self._numbers[word]) - bisect.bisect_left(self._numbers[word], number)
        return [
            self._place(call.offsets[word][-min(from_end, len(call.offsets[word]))])
            for call in self._likeliest(self._calls_with[word])
        ]

    def _likeliest(self, calls: Iterable[_WrittenCall]) -> list[_WrittenCall]:
        most = max(self._shared[call] for call in calls)
        return [call for call in calls if self._shared[call] == most][: self._max_places]

    def _place(self, offset: int) -> str:
        line = bisect.bisect_right(self._line_starts, offset)
        return f"{self._path}:{line}:{offset - self._line_starts[line - 1] + 1}"
