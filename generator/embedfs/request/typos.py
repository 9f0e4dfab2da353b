"""Tells a misspelt keyword from a file's name."""

from __future__ import annotations

import os

from ..base.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .model import Word

_USUAL_FILES = frozenset(
    {"AUTHORS", "CHANGELOG", "CHANGES", "CNAME", "CONTRIBUTORS", "COPYING", "COPYRIGHT", "CREDITS"}
    | {"INSTALL", "LICENCE", "LICENSE", "MANIFEST", "NEWS", "NOTICE", "README", "TODO", "VERSION"}
)


def _nearest(word: str, keywords: Iterable[str]) -> list[str]:
    import difflib

    return difflib.get_close_matches(word.upper(), sorted(keywords), n=1, cutoff=0.8)


def unknown_keyword(word: Word, keywords: Iterable[str], *notes: str) -> UserError:
    guesses = [f"did you mean {keyword}?" for keyword in _nearest(word.text, keywords)]
    if word.text.lower().endswith(".embed"):
        guesses = ["a .embed file is given alone, and its name must end in lower case"]
    return UserError(f'unknown keyword "{word.text}"', word.place, *guesses, *notes)


def looks_like_a_keyword(
    word: str, directory: str, keywords: Iterable[str], is_made_later: bool
) -> bool:
    """Whether a word is in capitals and names no file.

    If the build has yet to make the files, only a word that is close to a keyword counts.
    """
    letters = word.replace("_", "")
    if not (len(letters) > 2 and letters.isascii() and letters.isalpha() and word.isupper()):
        return False
    if word in _USUAL_FILES or os.path.lexists(os.path.join(directory, word)):
        return False
    return not is_made_later or bool(_nearest(word, keywords))
