"""Explains why a pattern found nothing, and guesses at the fix."""

from __future__ import annotations

import difflib
import os

from ..base.errors import DEPENDS_ADVICE, UserError
from ..base.paths import fold
from . import rules
from .base_dir import BaseDir
from .near_misses import find_meant_file
from .search import Search

_WHY_LEFT_OUT = {
    rules.EXCLUDED: "{} was left out by EXCLUDE",
    rules.LINK_TO_EXCLUDED: "{} was left out by EXCLUDE, which holds for a link's target too",
    rules.SECRET: "{} was left out because it looks like a secret; name it in full to embed it",
    rules.BUILD_TREE: "{} was left out because it is a build tree; name it in full to embed it",
    rules.BUILD_OUTPUT: "{} was left out because the build writes it; name it in full to embed it",
    rules.LITTER: "{} was left out because it looks like litter; name it in full to embed it",
}
_MAX_NAMES_COMPARED = 2000


def nothing_found(base: BaseDir, search: Search, with_advice: bool) -> UserError:
    """Advice can take further searches, so a long list of errors has it only at its start."""
    notes = _why_left_out(base, search) if with_advice else []
    if search.matched_directory and not search.has_wildcard():
        reason = f"cannot embed directory {search.matched_directory}: contains no embeddable files"
        return search.pattern.error(reason, *notes)
    if with_advice and not notes:
        notes = _for_no_match(base, search)
    return search.pattern.error("no matching files found", *notes)


def _why_left_out(base: BaseDir, search: Search) -> list[str]:
    reasons = {path: entry.reason for path, entry in search.left_out.items()}
    if rules.HIDDEN in reasons.values():
        wider = search.pattern._replace(text=f"all:{search.pattern.text}")
        try:
            for path in Search(base, wider, search.glob).run().files:
                return [f"{wider.text} would take {path}"]
        except UserError:
            pass
    left_out = reasons.items()
    return [_WHY_LEFT_OUT[why].format(path) for path, why in left_out if why in _WHY_LEFT_OUT][:1]


def _for_no_match(base: BaseDir, search: Search) -> list[str]:
    glob = search.glob
    if glob.startswith("--"):
        return ["options come before the patterns and keywords"]
    if glob.startswith("!"):
        return [f"! negates nothing in a pattern; write EXCLUDE {glob[1:]}"]
    if glob[1:3] in (":\\", ":/"):
        return ["write a Windows path with /, and give one outside the base to BASE_DIR or FROM"]
    if os.path.isfile(base.path):
        return [f"the base {base.path} is a file; FILE ... AS takes one file from anywhere"]
    if not base.exists:
        return [
            f"the base directory {base.path} does not exist",
            "if the build makes it, give its full path, and add DEPENDS (depends: in Meson)",
        ]
    directory, missing = search.missing or ("", "")
    present = list(base.disk.scan(directory)) if missing else []
    if twin := _same_but_for_spelling(missing, present):
        return [twin]
    if meant := find_meant_file(base, search.pattern, embedded=()):
        path, advice = meant
        return [f"did you mean it to take {path}?", *advice]
    if not missing:
        return [f"patterns are relative to {base.path}"]
    parent, slash, name = missing.rpartition("/")
    close = difflib.get_close_matches(name, present[:_MAX_NAMES_COMPARED], n=1, cutoff=0.8)
    return [f"did you mean {parent}{slash}{other}?" for other in close] or [
        f"there is no {missing} in {base.path}",
        f"{DEPENDS_ADVICE}; if it need not exist, use OPTIONAL",
    ]


def _same_but_for_spelling(path: str, present: list[str]) -> str | None:
    parent, slash, name = path.rpartition("/")
    for other in present:
        if other.casefold() == name.casefold():
            return f"{parent}{slash}{other} differs only in case"
        if fold(other) == fold(name):
            return f"{parent}{slash}{other} looks the same, but has another Unicode normalisation"
    return None
