"""`embedfs list BINARY`: shows what a built program carries."""

from __future__ import annotations

from .recovery import Recovery, operands, recover


def run(arguments: list[str]) -> None:
    (path,) = operands("list", arguments, "BINARY")
    recover(path, Recovery.show)
