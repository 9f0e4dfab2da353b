"""Pattern syntax, and matching one name. docs/patterns.md has the rules."""

from __future__ import annotations

from ..base.paths import is_utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    # One character: itself, or (negated, ranges). `?` is the negation of no ranges.
    Term = Union[str, tuple[bool, list[tuple[str, str]]]]


class BadPattern(Exception):
    """Holds Go's words for what is wrong."""

    def __init__(self, reason: str = "invalid pattern syntax") -> None:
        super().__init__(reason)


class Element:
    """One slash-separated part of a pattern: runs of terms, with a star between each two."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.runs = [_Run(terms) for terms in _split_at_stars(text)]
        self.literal = self.runs[0].text if len(self.runs) == 1 else None

    def fixed_pieces(self) -> list[str]:
        """The stretches of plain text, each of which a matching name must hold."""
        marked = "/".join(
            "".join(term if isinstance(term, str) else "/" for term in run.terms)
            for run in self.runs
        )
        return [piece for piece in marked.split("/") if piece]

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
    """Terms with no star among them, which match as many characters."""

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
    if not any(sign in text for sign in "?[\\"):  # lists can hold thousands of plain patterns
        return [list(run) for run in text.split("*")]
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
        raise BadPattern from None
    return runs


def _take_class(rest: list[str]) -> Term:
    def take_if(wanted: str) -> bool:
        return rest[-1] in wanted and bool(rest.pop())

    def take_member() -> str:
        if rest[-1] in "-]":
            raise BadPattern
        take_if("\\")
        return rest.pop()

    negated = take_if("^!")
    ranges: list[tuple[str, str]] = []
    while not (ranges and take_if("]")):
        low = take_member()
        ranges.append((low, take_member() if take_if("-") else low))
    return negated, ranges


ANY_DIRECTORIES = Element("**")


def escape_brackets(glob: str) -> str:
    """Makes each bracket stand for itself."""
    return glob.replace("[", "[[]")


def parse(glob: str) -> tuple[Element, ...]:
    """A trailing `**` is dropped, as it only names its directory. Raises BadPattern."""
    parts = glob.split("/")
    if not is_utf8(glob) or any(part in ("", ".", "..") for part in parts):
        raise BadPattern
    _split_at_stars(glob)
    try:
        elements = [ANY_DIRECTORIES if part == "**" else Element(part) for part in parts]
    except BadPattern:  # it is sound as a whole, so a slash cut a class in two
        raise BadPattern("syntax error in pattern") from None
    following = [*elements[1:], ANY_DIRECTORIES]
    return tuple(
        element
        for element, after in zip(elements, following)
        if not (element is after is ANY_DIRECTORIES)
    )
