"""How the state of a file or a directory is written down, so that a change shows."""

from __future__ import annotations

import os
import stat
import time

from .record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

# The kinds of entry.
FILE, DIRECTORY, LINK, SPECIAL, ABSENT = "fdls-"

_JUNCTION = 0xA0000003  # the reparse tag of a Windows junction, which we treat as a link


class FileStat(Record):
    """Tools such as tar set the modification time, but none can set the change time."""

    size: int
    modified: int
    changed: int
    inode: int
    mode: int


NO_STAT = FileStat(0, 0, 0, 0, 0)


class Listing(Record):
    """What a directory held. Its stat only saves listing it again."""

    stat: FileStat
    names: set[str] | None  # the names that mattered, or None if all did
    summary: str  # from summarise()


class Consulted(Record):
    """All that a search looked at. While none of it changes, a search finds the same files."""

    entries: dict[str, str]  # by path, from describe()
    listings: dict[str, Listing]
    texts: dict[str, FileStat]  # the sources that were read for directives


if os.name == "nt":
    from .windows import change_time


def file_stat(path: str) -> FileStat:
    """NO_STAT for a path that cannot be reached. Follows no link at the path's end."""
    try:
        status = os.lstat(path)
        changed = change_time(path) if os.name == "nt" else status.st_ctime_ns
    except OSError:
        return NO_STAT
    return FileStat._make(
        (status.st_size, status.st_mtime_ns, changed, status.st_ino, status.st_mode)
    )


def time_to_settle(changed: int) -> float:
    """Seconds until a further change would get another change time than this one.

    File systems date changes by a coarse clock: two seconds on FAT, some milliseconds elsewhere.
    """
    tick = 2.0 if changed % 10**9 == 0 else 0.02 if os.name == "nt" else 0.01
    age = time.time() - changed / 1e9
    return tick - age if -tick < age < tick else 0.0


def settle(stats: Iterable[FileStat]) -> None:
    """Call this between taking files' stats and reading them, or an edit could leave no trace."""
    time.sleep(max((time_to_settle(each.changed) for each in stats), default=0.0))


def directory_stat(path: str) -> FileStat:
    """NO_STAT if the directory changed too lately to be trusted, so that it is listed again."""
    found = file_stat(path)
    return NO_STAT if time_to_settle(found.changed) else found


def _kind(status: os.stat_result) -> str:
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION:
        return LINK
    if stat.S_ISDIR(status.st_mode):
        return DIRECTORY
    return FILE if stat.S_ISREG(status.st_mode) else SPECIAL


def describe(path: str) -> str:
    """An entry's kind. For a link, its target follows."""
    try:
        kind = _kind(os.lstat(path))
        return kind + os.readlink(path) if kind == LINK else kind
    except OSError:
        return ABSENT


def list_directory(path: str) -> dict[str, str]:
    """Each name with its kind, in order."""

    def kind_of(entry: os.DirEntry[str]) -> str:
        # The listing itself says which entries are files, and that spares a stat for most.
        try:
            is_file = entry.is_file(follow_symlinks=False)
            return FILE if is_file else _kind(entry.stat(follow_symlinks=False))
        except FileNotFoundError:
            return ABSENT

    with os.scandir(path) as entries:
        return dict(sorted((entry.name, kind_of(entry)) for entry in entries))


def summarise(entries: dict[str, str], names: Container[str] | None) -> str:
    """One string for a listing, or for the part of it that has these names."""
    return "/".join(kind + name for name, kind in entries.items() if names is None or name in names)
