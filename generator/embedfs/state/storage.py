"""Saves plain Python values, so that they load only whole, and only in this very generator."""

from __future__ import annotations

import marshal
import os
import sys
from zlib import crc32

from ..base.files import read_sealed, write_sealed
from ..base.stats import file_stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _files_below(directory: str) -> list[str]:
    with os.scandir(directory) as entries:
        return [
            path
            for entry in entries
            if entry.name != "__pycache__"
            for path in (_files_below(entry.path) if entry.is_dir() else [entry.path])
        ]


# Differs after any change to the generator or its templates, and under another Python.
_FILES = sorted(_files_below(os.path.dirname(os.path.dirname(__file__))))
_GENERATOR_KEY = crc32(ascii([sys.hexversion, _FILES, *map(file_stat, _FILES)]).encode())


def save(path: str, value: Any) -> None:  # noqa: ANN401
    """`value` may hold no Record: `marshal` takes only the built-in types."""
    write_sealed(path, marshal.dumps(value), f"{path}.new", _GENERATOR_KEY)


def load(path: str) -> Any:  # noqa: ANN401
    """None if the file is missing, unreadable, damaged or another generator's."""
    data = read_sealed(path, _GENERATOR_KEY)
    return marshal.loads(data) if data else None
