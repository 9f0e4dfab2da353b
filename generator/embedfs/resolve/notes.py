"""Says what the default rules did that a user might not expect."""

from __future__ import annotations

from ..base.errors import Note
from . import rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..request.model import Pattern
    from .selection import Selection

_MAX_NAMED = 3


def notes_for(selection: Selection) -> list[Note]:
    left_out: dict[tuple[Pattern, str], list[str]] = {}
    for path, (reason, pattern, _) in selection.left_out.items():
        if why := _why(path.rpartition("/")[2], reason, pattern):
            left_out.setdefault((pattern, why), []).append(path)
    return [
        *selection.idle_excludes,
        *(
            Note(pattern.place, f"pattern {pattern.text}: left out {_listed(paths)}: {why}")
            for (pattern, why), paths in left_out.items()
        ),
        *_decomposed_names(selection),
    ]


def _why(name: str, reason: str, pattern: Pattern) -> str | None:
    if reason == rules.SECRET:
        return "what looks like a secret is embedded only when named in full"
    if reason == rules.BUILD_TREE:
        return "what looks like a build tree is embedded only when named in full"
    if reason == rules.EARLIER_BUILD:
        return "what looks like an earlier build's output is embedded only when named in full"
    if reason == rules.LINK_TO_EXCLUDED:
        return "an EXCLUDE holds for a link's target too; EXCLUDE the link to stop this note"
    if reason == rules.HIDDEN and (name[0] == "_" or name == ".well-known"):
        return f"names that start with {name[0]} need all:{pattern.text}"
    return None


def _decomposed_names(selection: Selection) -> list[Note]:
    """macOS often saves "é" as "e" and an accent, but keyboards type it as one character."""
    paths = [path for path in selection.paths if not path.isascii()]
    if paths:
        from unicodedata import is_normalized

        paths = [path for path in paths if not is_normalized("NFC", path)]
    if not paths:
        return []
    text = (
        f"{_listed(paths)}: not in Unicode's composed normalisation (NFC), so a lookup of the name "
        "as typed would miss it; rename it"
    )
    return [Note(selection.match_of_each_path()[paths[0]].place, text)]


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - _MAX_NAMED} more" if len(paths) > _MAX_NAMED else ""
    return ", ".join(paths[:_MAX_NAMED]) + more
