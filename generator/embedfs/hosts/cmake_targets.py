"""Finds the targets that a generator expression names, so that CMake can build them first."""

from __future__ import annotations

import re
from typing import NamedTuple

# These give a target's file, a directory of it, its objects or a property. The name comes first.
_NAMES_A_TARGET = re.compile(r"TARGET_(\w*FILE\w*|\w*DIR|OBJECTS|PROPERTY)")


class NamedTargets(NamedTuple):
    """The targets in some text."""

    plain: list[str]  # their names, which need not exist
    computed: list[str]  # expressions that give a name, or nothing


def targets_in(text: str, own_target: str) -> NamedTargets:
    found = NamedTargets([], [])
    for expression in _expressions(text):
        head, *rest = _split(expression, ":")
        content = ":".join(rest)
        for part in head, content:
            inner = targets_in(part, own_target)
            found.plain.extend(inner.plain)
            # What stands under a condition may have no value unless the condition holds.
            is_guarded = part is content and (head.startswith("$<") or head in ("0", "1"))
            found.computed.extend(
                f"$<{head}:{each}>" if is_guarded else each for each in inner.computed
            )
        name, *others = _split(content, ",")
        if _NAMES_A_TARGET.fullmatch(head) and (others or head != "TARGET_PROPERTY"):
            if "$<" in name:
                is_another = f"$<NOT:$<STREQUAL:{name},{own_target}>>"
                found.computed.append(f"$<{is_another}:$<TARGET_NAME_IF_EXISTS:{name}>>")
            else:
                found.plain.append(name)
    return found


def _expressions(text: str) -> list[str]:
    """What stands between `$<` and `>`, for each outermost expression."""
    found, starts = [], []
    for sign in re.finditer(r"\$<|>", text):
        if sign[0] == "$<":
            starts.append(sign.end())
        elif starts:
            start = starts.pop()
            found += [] if starts else [text[start : sign.start()]]
    return found


def _split(text: str, separator: str) -> list[str]:
    """At each separator that is not inside an expression."""
    parts, depth = [""], 0
    for piece in re.split(f"(\\$<|>|{separator})", text):
        depth += (piece == "$<") - (piece == ">")
        if piece == separator and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts
