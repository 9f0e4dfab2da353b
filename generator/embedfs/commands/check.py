"""`embedfs check DIR`: runs at the start of every CMake build, over the stamps in DIR."""

from __future__ import annotations

from ..base.errors import UserError
from ..state import stamps


def run(arguments: list[str]) -> None:
    # This removes files, so it takes no directory but the one that the CMake module names.
    if not arguments or not arguments[-1].endswith("/CMakeFiles/embedfs/stamps"):
        raise UserError("check is for the CMake module's own use")
    stamps.remove_outdated(arguments[-1])
