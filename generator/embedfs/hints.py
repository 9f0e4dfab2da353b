"""Guesses at the fix for a pattern's fault, printed as notes."""

from __future__ import annotations

import difflib
import os
import unicodedata
from collections.abc import Collection


def for_bad_syntax(glob: str) -> list[str]:
    parts = glob.split("/")
    if ".." in parts or os.path.isabs(glob):
        return [
            "a pattern stays inside its base directory: "
            "move the base with BASE_DIR or FROM, or take one file with FILE ... AS"
        ]
    if glob in (".", "./"):
        return ["write ** for everything in the base directory"]
    tidy = "/".join(part for part in parts if part not in ("", "."))
    if tidy and tidy != glob:
        return [f"write it as {tidy}"]
    if "[" in glob:
        return ["[ opens a class of characters; write [[] for the bracket itself"]
    return []


def for_no_match(
    glob: str, base: str, missed: tuple[str, str, Collection[str]] | None
) -> list[str]:
    """`missed` is the last plain name that was not found: its directory, it, and what is there."""
    if glob.startswith("--"):
        return ["options come before the patterns and keywords"]
    if os.path.isfile(base):
        return [f"the base {base} is a file; FILE ... AS takes one file from anywhere"]
    if not os.path.isdir(base):
        return [
            f"the base directory {base} does not exist",
            "if the build makes it, give its full path, and add DEPENDS (depends: in Meson)",
        ]
    if ";" in glob:
        return ["a quoted CMake list is one pattern; drop the quotes to give several"]
    if "{" in glob and "," in glob:
        return ["braces are plain characters; write one pattern for each choice"]
    if "[" in glob and os.path.lexists(os.path.join(base, glob)):
        return [f"[ opens a class of characters; for this file, write {glob.replace('[', '[[]')}"]
    if "\\" in glob and os.path.lexists(os.path.join(base, glob.replace("\\", "/"))):
        return ["separate directories with /, on every system"]
    return (_for_missed_name(*missed) if missed else []) or [f"patterns are relative to {base}"]


def _for_missed_name(directory: str, name: str, present: Collection[str]) -> list[str]:
    for other in present:
        if other.casefold() == name.casefold():
            return [f"{directory}{other} differs only in case"]
        if unicodedata.normalize("NFC", other) == unicodedata.normalize("NFC", name):
            return [f"{directory}{other} looks the same, but has another Unicode normalisation"]
    close = difflib.get_close_matches(name, list(present)[:2000], n=1, cutoff=0.8)
    return [f"did you mean {directory}{other}?" for other in close]
