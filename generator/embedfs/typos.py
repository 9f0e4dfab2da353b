"""Tells a misspelt keyword from a file's name, since a list would take it as one more value."""

from __future__ import annotations

import os

from .faults import Fault
from .request import KEYWORDS, LISTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .faults import Place
    from .request import Request

_USUAL_FILES = frozenset(
    {"AUTHORS", "CHANGELOG", "CHANGES", "CNAME", "CONTRIBUTORS", "COPYING", "COPYRIGHT", "CREDITS"}
    | {"INSTALL", "LICENCE", "LICENSE", "MANIFEST", "NEWS", "NOTICE", "README", "TODO", "VERSION"}
)


def _nearest_keyword(word: str) -> list[str]:
    import difflib

    return difflib.get_close_matches(word.upper(), sorted(KEYWORDS), n=1, cutoff=0.8)


def unknown_keyword(word: str, place: Place, *notes: str) -> Fault:
    guesses = [f"did you mean {keyword}?" for keyword in _nearest_keyword(word)]
    return Fault(f'unknown keyword "{word}"', place, *guesses, *notes)


def check_lists(request: Request, targets: list[str]) -> None:
    """A word in capitals that names no file or target is a keyword gone wrong."""
    groups = iter(request.variable.groups)
    base = next(groups).base
    for clause in request.clauses:
        if clause.keyword == "FROM":
            base = next(groups).base
        for word, place in clause.values if clause.keyword in LISTS else ():
            letters = word.replace("_", "")
            if not (
                len(letters) > 2 and letters.isascii() and letters.isalpha() and word.isupper()
            ):
                continue
            if word in _USUAL_FILES or os.path.lexists(os.path.join(base, word)):
                continue
            # The first value of DEPENDS is no keyword, but may be a target that comes later.
            if clause.keyword == "DEPENDS" and word in (*targets, clause.values[0][0]):
                continue
            not_made_yet = bool(request.depends) or "$<" in base
            if not not_made_yet or _nearest_keyword(word):
                note = (
                    f"for a file of that name that does not exist yet, write [{word[0]}]{word[1:]}"
                )
                raise unknown_keyword(word, place, note)
