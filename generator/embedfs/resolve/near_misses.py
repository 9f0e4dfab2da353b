"""Catches patterns that are valid, but plainly do not say what their author meant.

A mistaken EXCLUDE ships a private file, and a mistaken OPTIONAL drops a wanted one, both in
silence. So each is read again as it was likely meant. If that changes the set, the build stops.
"""

from __future__ import annotations

from ..base.errors import UserError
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

_MAX_CHOICES = 256  # braces can multiply without end


class Reading(Record):
    """A glob that the author may have meant, and what to tell them if so."""

    glob: str
    ignores_case: bool
    advice: tuple[str, ...]


def _with_slashes(glob: str) -> list[str]:
    return [glob.replace("\\", "/").removeprefix("./").removesuffix("/")] if "\\" in glob else []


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


def _split_list(glob: str) -> list[str]:
    items = [item.strip() for item in glob.split(";")]
    if len(items) == 1 and "{" not in glob:
        items = glob.replace(",", " ").split()
    return [] if items == [glob] else items


def _with_plain_brackets(glob: str) -> list[str]:
    return [escape_brackets(glob)] if "[" in glob and "[[]" not in glob else []


# Each slip, with a way to undo it. Only the last is suspected of a pattern that matched something.
_SLIPS: list[tuple[Callable[[str], list[str]], str]] = [
    (_split_list, "a quoted list is one pattern; drop the quotes to give several"),
    (_expand_braces, "braces are plain characters; write one pattern for each choice"),
    (_with_slashes, "separate directories with /, on every system"),
    (_with_plain_brackets, "[ opens a class of characters; for the bracket itself, write {}"),
]


def _readings(glob: str, has_matched: bool) -> list[Reading]:
    """The glob itself, and then what it would be without one or more of the slips."""
    readings = [Reading(glob, False, ())]
    for undo, advice in _SLIPS[-1:] if has_matched else _SLIPS:
        readings += [
            Reading(meant, False, (*reading.advice, advice.replace("{}", meant)))
            for reading in readings
            for meant in undo(reading.glob)
        ]
    return readings


def _in_any_case(readings: list[Reading]) -> list[Reading]:
    """A class says which case is meant, so `[m]ap` is never read as `MAP`."""
    advice = "they differ only in case, and case always matters"
    return [
        Reading(each.glob.casefold(), True, (*each.advice, advice))
        for each in readings
        if "[" not in each.glob.replace("[[]", "")
    ]


def find_meant_file(
    base: BaseDir, pattern: Pattern, glob: str, embedded: Container[str]
) -> tuple[str, tuple[str, ...]] | None:
    """For a pattern that matched nothing: a file that it was likely meant to take, and advice.

    `embedded` holds the real paths of files that are in the set anyway.
    """
    readings = _readings(glob, has_matched=False)
    for reading in readings[1:] + _in_any_case(readings):
        try:
            found = Search(base, pattern, reading.glob, reading.ignores_case).run().files
        except UserError:
            continue
        for path, real in found.items():
            if real not in embedded:
                return path, reading.advice
    return None


def _readings_of_exclude(
    pattern: Pattern, glob: str, has_matched: bool, prefix: str
) -> list[Reading]:
    readings = _readings(glob, has_matched)
    if has_matched and not any(sign in glob for sign in "*?["):
        return []  # it names a path, and that path was left out
    if prefix and not has_matched and glob.startswith(prefix):
        advice = f"EXCLUDE goes by paths below the base, without the PREFIX {prefix}"
        readings.append(Reading(glob.removeprefix(prefix), False, (advice,)))
    if "/" not in pattern.glob or not has_matched:
        for each in readings.copy():
            if "/" not in each.glob and (each.advice or "/" not in pattern.glob):
                advice = (
                    "a pattern with no slash matches only at the top of the base: "
                    f"write **/{each.glob} for every depth, or /{each.glob} for the top alone"
                )
                readings.append(Reading(f"**/{each.glob}", False, (*each.advice, advice)))
    return readings[1:] + _in_any_case(readings)


def check_excludes(
    excludes: Sequence[tuple[Pattern, str]], matched: Container[int], prefix: str, paths: list[str]
) -> list[UserError]:
    """`excludes` pairs each pattern with its glob, and `paths` are the files that are going in."""
    candidates: list[tuple[Pattern, Reading, tuple[Element, ...]]] = []
    for number, (pattern, glob) in enumerate(excludes):
        for reading in _readings_of_exclude(pattern, glob, number in matched, prefix):
            try:
                candidates.append((pattern, reading, parse(reading.glob)))
            except BadPattern:
                continue
    errors: dict[Pattern, UserError] = {}
    for ignores_case in (False, True):
        tried = [each for each in candidates if each[1].ignores_case == ignores_case]
        spelt = {path.casefold() if ignores_case else path: path for path in paths if tried}
        hits = Exclusions([elements for _, _, elements in tried]).first_match(spelt)
        for number, path in sorted(hits.items()):
            pattern, reading, _ = tried[number]
            problem = f"EXCLUDE {pattern.text} does not leave out {spelt[path]}"
            errors.setdefault(pattern, UserError(problem, pattern.place, *reading.advice))
    return list(errors.values())
