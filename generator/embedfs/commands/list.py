"""`embedfs list BINARY`: shows what a built program carries."""

from __future__ import annotations

from .recovery import open_binary, operands


def run(arguments: list[str]) -> None:
    (path,) = operands("list", arguments, "BINARY")
    with open_binary(path) as recovery:
        recovery.show()
