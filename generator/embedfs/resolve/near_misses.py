"""Catches patterns that are valid, but plainly do not say what their author meant.

A mistaken EXCLUDE ships a private file, and a mistaken OPTIONAL drops a wanted one, both in
silence. So each is read again as it was likely meant. If that changes the set, the build stops.
"""

from __future__ import annotations

from ..base.errors import UserError
from ..base.paths import fold
from ..base.record import Record
from ..request.patterns import BadPattern, escape_brackets, parse
from .exclusions import Exclusions
from .search import Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Sequence

    from ..request.model import Pattern
    from ..request.patterns import Element
    from .base_dir import BaseDir

    # A way to undo a slip, which gives nothing where there is none; and the advice. In the advice,
    # {} stands for the pattern with the slip undone.
    Slip = tuple[Callable[[str], list[str]], str]

_MAX_CHOICES = 256  # braces can multiply without end


class Reading(Record):
    """A pattern that the author may have meant, and what to tell them if so."""

    glob: str
    is_folded: bool  # if so, it is matched against folded names
    advice: tuple[str, ...]


def _split_at_semicolons(glob: str) -> list[str]:
    return [item.strip() for item in glob.split(";")] if ";" in glob else []


def _split_at_spaces(glob: str) -> list[str]:
    """Names have spaces too, as in `**/* copy.*`, so every item must look like a pattern."""
    items = glob.replace(",", " ").split()
    are_names = not any(sign in glob for sign in "*?[/")
    are_patterns = all(
        ("/" in item or item.startswith("*.")) and any(map(str.isalnum, item)) for item in items
    )
    return items if len(items) > 1 and (are_names or are_patterns) else []


def _expand_braces(glob: str) -> list[str]:
    done: list[str] = []
    pending = [glob]
    while pending and len(done) < _MAX_CHOICES:
        head, closed, tail = pending.pop().partition("}")
        head, opened, choices = head.rpartition("{")
        if opened and closed:
            pending += [head + choice.strip() + tail for choice in choices.split(",")]
        else:
            done.append(head + opened + choices + closed + tail)
    return [] if done == [glob] else done


def _with_slashes(glob: str) -> list[str]:
    return [glob.replace("\\", "/").removeprefix("./").removesuffix("/")] if "\\" in glob else []


def _with_plain_brackets(glob: str) -> list[str]:
    return [escape_brackets(glob)] if "[" in glob and "[[]" not in glob else []


def _at_every_depth(glob: str) -> list[str]:
    return [] if "/" in glob else [f"**/{glob}"]


_LIST = "a quoted list is one pattern; drop the quotes to give several"
_BRACKETS: Slip = (
    _with_plain_brackets,
    "[ opens a class of characters; for the bracket itself, write {}",
)
_SPELLING: list[Slip] = [
    (_split_at_semicolons, _LIST),
    (_expand_braces, "braces are plain characters; write one pattern for each choice"),
    (_split_at_spaces, f"{_LIST}, or write [ ] for a space that is part of a name"),
    (_with_slashes, "separate directories with /, on every system"),
]
_DEPTH: Slip = (
    _at_every_depth,
    "a pattern with no slash matches only at the top of the base: "
    "write {} for every depth, or {top} for the top alone",
)
_FOLDED = (
    "they differ only in case or in Unicode normalisation, and both always matter: add that "
    "spelling, or put a letter in brackets, as in [m]ap, to say that you mean only this one"
)


def _readings(
    base: BaseDir, pattern: Pattern, slips: Sequence[Slip], anchors: bool
) -> list[Reading]:
    """What the pattern would be without one or more of the slips, or in another case."""
    written = [Reading(pattern.glob, False, ())]
    for undo, advice in slips:
        written += [
            Reading(meant, False, (*each.advice, _fill(advice, meant)))
            for each in written
            for meant in undo(each.glob)
        ]
    exact = [each._replace(glob=base.glob_of(each.glob, anchors)) for each in written]
    folded = [
        Reading(fold(each.glob), True, (*each.advice, _FOLDED))
        for each in exact
        if "[" not in each.glob.replace("[[]", "")  # a class says which case is meant
    ]
    return exact[1:] + folded


def _fill(advice: str, meant: str) -> str:
    return advice.replace("{top}", meant.removeprefix("**")).replace("{}", meant)


def find_meant_file(
    base: BaseDir, pattern: Pattern, embedded: Container[str]
) -> tuple[str, tuple[str, ...]] | None:
    """For a pattern that matched nothing: a file that it was likely meant to take, and advice.

    `embedded` holds the real paths of files that are in the set anyway.
    """
    for reading in _readings(base, pattern, [*_SPELLING, _BRACKETS], anchors=False):
        try:
            found = Search(base, pattern, reading.glob, reading.is_folded).run().files
        except UserError:
            continue
        for path, real in found.items():
            if real not in embedded:
                return path, reading.advice
    return None


def _slips_of_exclude(
    base: BaseDir, prefix: str, glob: str, has_matched: bool
) -> list[Slip] | None:
    """None if the pattern is above suspicion: it spells a path, and that path was left out."""

    def from_the_base(written: str) -> list[str]:
        parts = base.path.split("/")
        starts = [prefix, *("/".join(parts[at:]) + "/" for at in range(1, len(parts)))]
        return ["/" + written[len(each) :] for each in starts if each and written.startswith(each)]

    if has_matched:
        return (
            [_BRACKETS, _DEPTH] if any(sign in glob.replace("[[]", "") for sign in "*?[") else None
        )
    advice = "EXCLUDE goes by paths below the base, without the PREFIX or the base itself: write {}"
    return [*_SPELLING, (from_the_base, advice), _BRACKETS, _DEPTH]


def check_excludes(
    base: BaseDir, prefix: str, excludes: Sequence[tuple[Pattern, str]], paths: list[str]
) -> list[UserError]:
    """`excludes` pairs each pattern with its glob, and `paths` are the files that are going in."""
    candidates: list[tuple[Pattern, Reading, tuple[Element, ...]]] = []
    for number, (pattern, glob) in enumerate(excludes):
        slips = _slips_of_exclude(base, prefix, glob, number in base.exclusions.matched)
        for reading in _readings(base, pattern, slips, anchors=True) if slips else ():
            try:
                candidates.append((pattern, reading, parse(reading.glob)))
            except BadPattern:
                continue
    errors: dict[Pattern, UserError] = {}
    for is_folded in (False, True):
        tried = [each for each in candidates if each[1].is_folded == is_folded]
        spelt = {fold(path) if is_folded else path: path for path in paths if tried}
        hits = Exclusions([elements for _, _, elements in tried]).first_matches(spelt)
        for number, path in sorted(hits.items()):
            pattern, reading, _ = tried[number]
            problem = f"EXCLUDE {pattern.text} does not leave out {spelt[path]}"
            errors.setdefault(pattern, UserError(problem, pattern.place, *reading.advice))
    return list(errors.values())
