"""Matches a path against all of a group's EXCLUDE patterns at once, a name at a time.

The patterns are merged into one tree of their elements, so the time for a name does not grow with
the length of the list.
"""

from __future__ import annotations

from ..request.patterns import ANY_DIRECTORIES, Element

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    # Where each pattern that could still match has got to, at some directory.
    Progress = tuple["_Node", ...]

_FEW_WILDCARDS = 8


class _Node:
    """The point in the tree that some elements of a pattern lead to."""

    def __init__(self, repeats: bool = False) -> None:
        self.repeats = repeats  # reached by `**`, so it stays in play at every depth
        self.ends: list[int] = []  # the numbers of the patterns that end here
        self.any_directories: _Node | None = None
        self.literals: dict[str, _Node] = {}
        self.wildcards: dict[str, tuple[Element, _Node]] = {}
        self._index: dict[int, dict[str, list[tuple[Element, _Node]]]] = {}

    def child(self, element: Element) -> _Node:
        if element is ANY_DIRECTORIES:
            self.any_directories = self.any_directories or _Node(repeats=True)
            return self.any_directories
        if element.literal is not None:
            return self.literals.setdefault(element.literal, _Node())
        return self.wildcards.setdefault(element.text, (element, _Node()))[1]

    def children_matching(self, name: str) -> list[_Node]:
        found = [node for element, node in self._candidates(name) if element.matches(name)]
        return [*found, self.literals[name]] if name in self.literals else found

    def _candidates(self, name: str) -> Iterable[tuple[Element, _Node]]:
        """The wildcards worth trying: of many, those whose rarest piece of text is in the name."""
        if len(self.wildcards) <= _FEW_WILDCARDS:
            return self.wildcards.values()
        self._index = self._index or self._index_by_piece()
        return [
            wildcard
            for length, by_piece in self._index.items()
            for piece in {name[at : at + length] for at in range(len(name) - length + 1)}
            if piece in by_piece
            for wildcard in by_piece[piece]
        ]

    def _index_by_piece(self) -> dict[int, dict[str, list[tuple[Element, _Node]]]]:
        uses: dict[str, int] = {}
        for element, _ in self.wildcards.values():
            for piece in element.fixed_pieces():
                uses[piece] = uses.get(piece, 0) + 1
        index: dict[int, dict[str, list[tuple[Element, _Node]]]] = {}
        for element, node in self.wildcards.values():
            piece = min(
                element.fixed_pieces(), key=lambda each: (uses[each], -len(each)), default=""
            )
            index.setdefault(len(piece), {}).setdefault(piece, []).append((element, node))
        return index


class Exclusions:
    """A list of parsed patterns. `matched` collects the numbers of those that have matched."""

    def __init__(self, patterns: Sequence[Sequence[Element]]) -> None:
        self.matched: set[int] = set()
        root = _Node()
        for number, elements in enumerate(patterns):
            node = root
            for element in elements or [Element("*")]:  # `**` alone has no elements
                node = node.child(element)
            node.ends.append(number)
        self.start = _with_empty_stars([root]) if patterns else ()

    def step(self, progress: Progress, name: str) -> Progress | None:
        """The progress below `name`, or None if a pattern matches it."""
        below = [child for node in progress for child in node.children_matching(name)]
        ends = [number for node in below for number in node.ends]
        if ends:
            self.matched.update(ends)
            return None
        return _with_empty_stars(below + [node for node in progress if node.repeats])

    def walk(self, start: Progress, path: str) -> Progress | None:
        """Takes a step for each name in a path, and stops at the first that a pattern matches."""
        progress: Progress | None = start
        for name in path.split("/") if path else ():
            if progress:
                progress = self.step(progress, name)
        return progress

    def first_matches(self, paths: Iterable[str]) -> dict[int, str]:
        """For each pattern that would leave out one of these files, the first such file."""
        found: dict[int, str] = {}
        directories: dict[str, Progress | None] = {}
        for path in paths if self.start else ():
            directory, _, name = path.rpartition("/")
            if directory not in directories:
                directories[directory] = self.walk(self.start, directory)
            if progress := directories[directory]:
                self.step(progress, name)
            if len(self.matched) > len(found):
                found.update(dict.fromkeys(self.matched - found.keys(), path))
        return found


def _with_empty_stars(nodes: list[_Node]) -> Progress:
    """`**` may match no directory at all, so what follows it is in play at once."""
    stars = [node.any_directories for node in nodes if node.any_directories]
    return tuple(dict.fromkeys(nodes + stars))
