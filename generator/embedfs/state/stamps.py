"""The stamps by which one check serves a whole CMake build tree.

A set's stamp is the output of its step, and holds the path of its state directory. All stamps lie
in one directory. The check removes those that are out of date, and the build tool does the rest.
"""

from __future__ import annotations

import os

from ..base.files import make_directory, read_sealed, remove, write_sealed
from . import baseline


def write(stamp: str, state_dir: str) -> None:
    make_directory(os.path.dirname(stamp))
    remove(stamp)  # so that it gets a new date
    write_sealed(stamp, os.fsencode(state_dir), f"{state_dir}/stamp.new")


def remove_outdated(directory: str) -> None:
    """Writes nothing unless a stamp must go, so an idle build needs no right to write."""
    if not os.access(directory, os.R_OK | os.X_OK):
        make_directory(directory)
    for name in os.listdir(directory):
        state_dir = read_sealed(f"{directory}/{name}")
        last = baseline.load(os.fsdecode(state_dir)) if state_dir else None
        if last is None or not last.is_current():
            make_directory(directory)
            remove(f"{directory}/{name}")
