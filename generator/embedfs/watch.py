"""Looks at the disk, and remembers every directory whose change could change the answer."""

from __future__ import annotations

import os
import stat
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    # size, mtime, ctime, inode, mode
    Signature = tuple[int, int, int, int, int]

FILE, DIRECTORY, LINK, SPECIAL = range(4)
MISSING = (0, 0, 0, 0, 0)

_MOST_LINKS = 40
_JUNCTION = 0xA0000003


def signature(path: str) -> Signature:
    try:
        status = os.lstat(path)
    except OSError:
        return MISSING
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_mode


def settle(signatures: Iterable[Signature]) -> None:
    """Waits out the clock tick of the latest change: another in that tick would leave no trace."""
    latest = max((each[2] if os.name == "posix" else each[1] for each in signatures), default=0)
    tick = 2.0 if latest % 10**9 == 0 else 0.01 if os.name == "posix" else 0.02
    age = time.time() - latest / 1e9
    if -tick < age < tick:
        time.sleep(tick - age)


def real_path(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def join(directory: str, name: str) -> str:
    return directory + name if directory.endswith("/") else f"{directory}/{name}"


def is_inside(path: str, directory: str) -> bool:
    return path == directory or path.startswith(join(directory, ""))


def kind_of(path: str) -> int | None:
    """What a path without links leads to, or None if to nothing."""
    mode = signature(path)[4]
    if not mode or stat.S_ISLNK(mode):
        return None
    return FILE if stat.S_ISREG(mode) else DIRECTORY if stat.S_ISDIR(mode) else SPECIAL


def _kind_of_entry(entry: os.DirEntry[str]) -> int:
    if entry.is_file(follow_symlinks=False):
        return FILE
    if not entry.is_dir(follow_symlinks=False):
        return LINK if entry.is_symlink() else SPECIAL
    tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) if os.name == "nt" else 0
    return LINK if tag == _JUNCTION else DIRECTORY


class Watcher:
    def __init__(self, source_root: str, build_root: str | None) -> None:
        self.watched: dict[str, Signature] = {}
        self._source_root = source_root
        self._build_root = build_root
        self._listings: dict[str, dict[str, int]] = {}
        self._tools_directories: dict[str, bool] = {}
        self._followed: dict[str, str] = {}
        self._real_directories: dict[str, str] = {}

    def watch(self, path: str) -> None:
        if path not in self.watched:
            self.watched[path] = signature(path)
            settle([self.watched[path]])

    def watch_lookup(self, directory: str) -> None:
        """Watches a directory in which a name was found, as a rename can put an older file there.

        Not one that the build tool works in: it would never let a build rest.
        """
        if not self.is_tools_directory(directory):
            self.watch(directory)

    def is_tools_directory(self, directory: str) -> bool:
        """Whether CMake or Meson keeps its own files, and the linker its output, right here."""
        if self._build_root is None or not is_inside(directory, self._build_root):
            return False
        if directory not in self._tools_directories:
            try:
                names = os.listdir(directory)
            except OSError:
                names = []
            self._tools_directories[directory] = directory == self._build_root or any(
                (name == "CMakeFiles" or name.endswith(".p"))
                and os.path.isdir(join(directory, name))
                for name in names
            )
        return self._tools_directories[directory]

    def entries(self, directory: str) -> dict[str, int]:
        """Names and kinds, sorted. The caller watches the directory first."""
        listing = self._listings.get(directory)
        if listing is None:
            with os.scandir(directory) as entries:
                listing = dict(sorted((entry.name, _kind_of_entry(entry)) for entry in entries))
            self._listings[directory] = listing
        return listing

    def follow(self, path: str) -> str:
        """An absolute path's real path. Watches what could make it lead elsewhere."""
        if path not in self._followed:
            self._follow(path, [_MOST_LINKS], is_last=True)
            self._followed[path] = real_path(path)
        return self._followed[path]

    def _follow(self, path: str, links_left: list[int], is_last: bool) -> str:
        if not is_last and path in self._real_directories:
            return self._real_directories[path]
        parent, name = os.path.split(path)
        if parent == path:
            return real_path(path)
        parent = self._follow(parent, links_left, is_last and name in ("", "."))
        here = join(parent, name)
        if name in ("", ".", ".."):
            here = real_path(here)
        elif os.path.islink(here):
            if not is_inside(self._source_root, real_path(here)) or is_inside(
                parent, self._source_root
            ):
                self.watch(parent)
            links_left[0] -= 1
            if links_left[0] >= 0:
                here = self._follow(os.path.join(parent, os.readlink(here)), links_left, is_last)
        elif not os.path.exists(here):
            if os.path.isdir(parent):
                self.watch(parent)
        elif not is_inside(self._source_root, here) and (is_last or not self._is_busy(parent)):
            self.watch_lookup(parent)
        if not is_last:
            self._real_directories[path] = here
        return here

    def _is_busy(self, directory: str) -> bool:
        """Whether others write here all the time: above the project, at home, or as in /tmp."""
        return not is_inside(directory, self._source_root) and (
            is_inside(self._source_root, directory)
            or directory == real_path(os.path.expanduser("~"))
            or bool(signature(directory)[4] & stat.S_ISVTX)
        )
