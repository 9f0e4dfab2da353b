"""The list of a build tree's LIVE sets, which the builds keep for `embedfs watch`."""

from __future__ import annotations

import os
from zlib import crc32

from ..base.files import make_directory, read_sealed, remove, write_sealed
from ..base.names import OUR_DIRECTORY
from ..base.record import Record

_FOLDER = f"@live{OUR_DIRECTORY}"  # CMake has a <target>.embedfs, but no target has an @


class Step(Record):
    """How the build runs `embedfs generate` for a set."""

    directory: str
    arguments: tuple[str, ...]


def _name(state_dir: str) -> str:
    return f"{os.path.basename(state_dir)}-{crc32(os.fsencode(state_dir))}"


def path_of(build_tree: str, state_dir: str) -> str:
    return f"{build_tree}/{_FOLDER}/{_name(state_dir)}"


def _paths(build_tree: str) -> list[str]:
    folder = f"{build_tree}/{_FOLDER}"
    try:
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder))]
    except OSError:  # no LIVE set has been built, or the tree is being removed
        return []


def add(build_tree: str, state_dir: str, arguments: list[str]) -> None:
    path = path_of(build_tree, state_dir)
    data = os.fsencode("\0".join([os.getcwd(), *arguments]))
    if read_sealed(path) != data:
        make_directory(os.path.dirname(path))
        write_sealed(path, data, f"{state_dir}/step.new")


def discard(build_tree: str, state_dir: str) -> None:
    remove(path_of(build_tree, state_dir))


def keep_only(build_tree: str, state_dirs: list[str]) -> None:
    names = set(map(_name, state_dirs))
    for path in _paths(build_tree):
        if os.path.basename(path) not in names:
            remove(path)


def steps(build_tree: str) -> list[Step]:
    records = map(read_sealed, _paths(build_tree))
    words = (os.fsdecode(record).split("\0") for record in records if record)
    return [Step(directory, tuple(arguments)) for directory, *arguments in words]
