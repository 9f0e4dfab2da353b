"""The search's only view of the disk. It writes down all that it is asked, for the check."""

from __future__ import annotations

import os

from ..base.paths import fold, join, real_path
from ..base.stats import (
    ABSENT,
    LINK,
    Consulted,
    FileStat,
    Listing,
    describe,
    directory_stat,
    file_stat,
    list_directory,
    settle,
    summarise,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Disk:
    """Looks at each entry and directory once, so a search sees one state of it."""

    def __init__(self) -> None:
        self._entries: dict[str, str] = {}
        self._texts: dict[str, FileStat] = {}
        self._listings: dict[str, tuple[FileStat, dict[str, str]]] = {}
        self._looked_up: dict[str, set[str]] = {}  # in directories of which only these names matter
        self._scanned: set[str] = set()
        self._by_folded_name: dict[str, dict[str, list[str]]] = {}
        self._real_paths: dict[str, str] = {}

    def consulted(self) -> Consulted:
        listings = {}
        for path, (stat, entries) in self._listings.items():
            names = None if path in self._scanned else self._looked_up[path]
            listings[path] = Listing(stat, names, summarise(entries, names))
        return Consulted(self._entries, listings, self._texts)

    def scan(self, directory: str) -> dict[str, str]:
        """Every name in a directory with its kind, in order. Raises OSError."""
        entries = self._list(directory)
        self._scanned.add(directory)
        return entries

    def look_up(self, directory: str, name: str) -> str:
        """One name's kind. It comes from a listing, so that case matters on every file system."""
        entries = self._list(directory)
        self._looked_up.setdefault(directory, set()).add(name)
        return entries.get(name, ABSENT)

    def has_any(self, directory: str, test: Callable[[str], bool]) -> bool:
        """If one name passes, the others do not matter, so they may come and go."""
        for name in filter(test, self._list(directory)):
            return self.look_up(directory, name) != ABSENT
        self.scan(directory)
        return False

    def names_that_fold_to(self, directory: str, folded_name: str) -> list[str]:
        if directory not in self._by_folded_name:
            index = self._by_folded_name[directory] = {}
            for name in self.scan(directory):
                index.setdefault(fold(name), []).append(name)
        return self._by_folded_name[directory].get(folded_name, [])

    def _list(self, directory: str) -> dict[str, str]:
        if directory not in self._listings:
            self._listings[directory] = directory_stat(directory), list_directory(directory)
        return self._listings[directory][1]

    def kind(self, real: str) -> str:
        """What a path from follow() leads to. Links that go round in a circle lead nowhere."""
        kind = self._describe(real)[0]
        return ABSENT if kind == LINK else kind

    def link_target(self, path: str) -> str | None:
        """Where one link points, which may be another link. None if `path` is no link."""
        entry = self._describe(path)
        return os.path.join(os.path.dirname(path), entry[1:]) if entry[0] == LINK else None

    def _describe(self, path: str) -> str:
        if path not in self._entries:
            self._entries[path] = describe(path)
        return self._entries[path]

    def follow(self, path: str) -> str:
        """An absolute path's real path. Every entry on the way is written down."""
        if path not in self._real_paths:
            parent, name = os.path.split(path)
            here = path if parent == path else os.path.normpath(join(self.follow(parent), name))
            self._real_paths[path] = here = here.replace(os.sep, "/")  # ends a circle of links
            if target := self.link_target(here):
                self._real_paths[path] = self.follow(target)
            if os.name == "nt":  # where one entry has many spellings
                self._real_paths[path] = real_path(path)
        return self._real_paths[path]

    def will_read(self, path: str) -> None:
        """Call this before reading a file whose text decides what is searched for."""
        real = self.follow(path)
        self._texts[real] = file_stat(real)
        settle([self._texts[real]])
