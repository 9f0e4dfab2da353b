"""`embedfs extract BINARY DIR`: recovers the files that a built program carries."""

from __future__ import annotations

from .recovery import operands, recover


def run(arguments: list[str]) -> None:
    path, directory = operands("extract", arguments, "BINARY", "DIR")
    recover(path, lambda recovery: recovery.extract(directory))
