"""Pattern syntax, and matching one name. docs/patterns.md has the rules."""

from __future__ import annotations

from .faults import Fault
from .names import is_utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    from .faults import Place

    # One character: itself, or (negated, ranges). `?` is the negation of no ranges.
    Term = Union[str, tuple[bool, list[tuple[str, str]]]]
    # What is left to match of each EXCLUDE pattern, at some directory.
    Exclusions = tuple[tuple["Element", ...], ...]


class _Malformed(Exception):
    pass


class Element:
    """One slash-separated part of a pattern: runs of terms, with a star between each two."""

    def __init__(self, text: str) -> None:
        self.runs = [_Run(terms) for terms in _split_at_stars(text)]
        self.literal = self.runs[0].text if len(self.runs) == 1 else None

    def matches(self, name: str) -> bool:
        runs = self.runs
        first, last = runs[0], runs[-1]
        if len(runs) == 1:
            return len(name) == first.size and first.matches_at(name, 0)
        start, end = first.size, len(name) - last.size
        if start > end or not last.matches_at(name, end) or not first.matches_at(name, 0):
            return False
        # Taking each run at its earliest place never loses a match, so nothing is retried.
        for run in runs[1:-1]:
            while start + run.size <= end and not run.matches_at(name, start):
                start += 1
            start += run.size
        return start <= end


class _Run:
    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms
        self.size = len(terms)
        plain = [term for term in terms if isinstance(term, str)]
        self.text = "".join(plain) if len(plain) == self.size else None

    def matches_at(self, name: str, start: int) -> bool:
        if self.text is not None:
            return name.startswith(self.text, start)
        return all(
            term == character
            if isinstance(term, str)
            else term[0] != any(low <= character <= high for low, high in term[1])
            for term, character in zip(self.terms, name[start:])
        )


def _split_at_stars(text: str) -> list[list[Term]]:
    runs: list[list[Term]] = [[]]
    rest = list(reversed(text))
    try:
        while rest:
            character = rest.pop()
            if character == "*":
                runs.append([])
            elif character == "?":
                runs[-1].append((True, []))
            elif character == "[":
                runs[-1].append(_take_class(rest))
            else:
                runs[-1].append(rest.pop() if character == "\\" else character)
    except IndexError:
        raise _Malformed from None
    return runs


def _take_class(rest: list[str]) -> Term:
    def take_if(wanted: str) -> bool:
        return rest[-1] in wanted and bool(rest.pop())

    def take_member() -> str:
        if rest[-1] in "-]":
            raise _Malformed
        take_if("\\")
        return rest.pop()

    negated = take_if("^!")
    ranges: list[tuple[str, str]] = []
    while not (ranges and take_if("]")):
        low = take_member()
        ranges.append((low, take_member() if take_if("-") else low))
    return negated, ranges


ANY_DIRECTORIES = Element("**")


class Pattern:
    def __init__(self, text: str, place: Place, optional: bool = False) -> None:
        self.text = text
        self.place = place
        self.optional = optional
        self.glob = text.removeprefix("all:")
        self.takes_hidden = self.glob != text

    def fault(self, reason: str, *notes: str) -> Fault:
        return Fault(f"pattern {self.text}: {reason}", self.place, *notes)

    def elements(self) -> tuple[Element, ...]:
        """Parses the pattern. A trailing `**` is dropped, as it only names its directory."""
        parts = self.glob.split("/")
        reason = "invalid pattern syntax"
        try:
            if not is_utf8(self.glob) or any(part in ("", ".", "..") for part in parts):
                raise _Malformed
            _split_at_stars(self.glob)
            reason = "syntax error in pattern"  # sound as a whole, so a slash cut a class in two
            elements = [ANY_DIRECTORIES if part == "**" else Element(part) for part in parts]
        except _Malformed:
            from .hints import for_bad_syntax

            raise self.fault(reason, *for_bad_syntax(self.glob)) from None
        following = [*elements[1:], ANY_DIRECTORIES]
        return tuple(
            element
            for element, after in zip(elements, following)
            if not (element is after is ANY_DIRECTORIES)
        )


def start_exclusions(patterns: list[tuple[Element, ...]]) -> Exclusions:
    return _with_empty_stars([elements or (Element("*"),) for elements in patterns])


def step_exclusions(exclusions: Exclusions, name: str) -> Exclusions | None:
    """What remains to match below `name`, or None if it is excluded."""
    below = []
    for rest in exclusions:
        if rest[0] is ANY_DIRECTORIES:
            below.append(rest)
        elif rest[0].matches(name):
            if len(rest) == 1:
                return None
            below.append(rest[1:])
    return _with_empty_stars(below)


def _with_empty_stars(states: list[tuple[Element, ...]]) -> Exclusions:
    skipped = [rest[1:] for rest in states if rest[0] is ANY_DIRECTORIES]
    return tuple(dict.fromkeys(states + skipped))
