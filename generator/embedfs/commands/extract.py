"""`embedfs extract BINARY DIR`: recovers the files that a built program carries."""

from __future__ import annotations

from .recovery import open_binary, operands


def run(arguments: list[str]) -> None:
    path, directory = operands("extract", arguments, "BINARY", "DIR")
    with open_binary(path) as recovery:
        recovery.extract(directory)
