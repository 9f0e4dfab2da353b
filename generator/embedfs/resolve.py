"""Finds the files that one group's patterns name. docs/patterns.md has the rules."""

from __future__ import annotations

import os

from . import names
from .faults import Fault
from .patterns import ANY_DIRECTORIES, Pattern, start_exclusions, step_exclusions
from .watch import DIRECTORY, FILE, LINK, SPECIAL, is_inside, join, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from .patterns import Element, Exclusions
    from .watch import Watcher

# Why an entry was left out.
HIDDEN = "dot or underscore"
EXCLUDED = "excluded"
SECRET = "secret"
VERSION_CONTROL = "version control"
BUILD_TREE = "build tree"
NOT_A_FILE = "not a regular file"

_ADVICE = {
    EXCLUDED: "{} was left out by EXCLUDE",
    SECRET: "{} was left out because it looks like a secret; name it in full to embed it",
    BUILD_TREE: "{} was left out because it is a build tree; name it in full to embed it",
}

# How an entry was reached: by its name, by a wildcard, or by a walk or `**`.
_NAMED, _MATCHED, _WALKED = range(3)

# From here on it is worth finding out, before going further, whether the limit will be passed.
_MANY_LINKED_ENTRIES = 5000


class Survey:
    """What the groups of one request share."""

    def __init__(self, watcher: Watcher, follow_symlinks: bool, own_outputs: set[str]) -> None:
        self.watcher = watcher
        self.follow_symlinks = follow_symlinks
        self.own_outputs = own_outputs
        self.own_names = {os.path.basename(path) for path in own_outputs}


class _Entry:
    is_tools = False  # known once a directory has been scanned

    def __init__(
        self, above: _Entry | None, name: str, real: str, kind: int, exclusions: Exclusions
    ) -> None:
        self.above = above
        self.name = name
        self.real = real
        self.kind = kind
        self.exclusions = exclusions
        self.path: str = above.prefix() + name if above else ""
        self.linked: bool = above is not None and above.linked
        self.bad_directory: str | None = None
        if above is not None:
            self.bad_directory = above.name if above.has_bad_name() else above.bad_directory

    def prefix(self) -> str:
        return self.path + "/" if self.path else ""

    def has_bad_name(self) -> bool:
        return self.name in names.VERSION_CONTROL or not names.valid_name(self.name)


class Search:
    """One pattern's search. After run(), `files` maps paths below the base to real paths."""

    def __init__(
        self, survey: Survey, base: str, excludes: list[tuple[Element, ...]], pattern: Pattern
    ) -> None:
        self.files: dict[str, str] = {}
        self.left_out: dict[str, str] = {}
        self._survey = survey
        self._watcher = survey.watcher
        self._base = base
        self._excludes = excludes
        self._pattern = pattern
        self._elements = pattern.elements()
        self._only_directories = pattern.glob.endswith("/**")
        self._visited: set[tuple[str, int]] = set()
        self._linked_entries = 0
        self._missed: tuple[str, str, Collection[str]] | None = None
        self._found_directory: str | None = None

    def run(self) -> None:
        if kind_of(self._base) == DIRECTORY:
            self._match(
                _Entry(None, "", self._base, DIRECTORY, start_exclusions(self._excludes)), 0
            )
        if not self.files and not self._pattern.optional:
            raise self._nothing_found()

    def _match(self, entry: _Entry, position: int) -> None:
        """Goes on from an entry that the first `position` elements matched."""
        if position == len(self._elements):
            if self._only_directories and entry.kind != DIRECTORY:
                return
            if entry.kind == DIRECTORY:
                self._found_directory = entry.path
            self._take(entry)
        elif entry.kind == DIRECTORY:
            self._enter(entry, position)

    def _take(self, entry: _Entry) -> None:
        self._check_name(entry)
        if entry.kind == SPECIAL:
            raise self._pattern.fault(f"cannot embed irregular file {entry.path}")
        if entry.kind == FILE:
            self.files[entry.path] = entry.real
        else:
            self._enter(entry, len(self._elements))

    def _enter(self, directory: _Entry, position: int) -> None:
        # Several `**` can reach one directory in exponentially many ways.
        if (directory.path, position) in self._visited:
            return
        self._visited.add((directory.path, position))
        if position == len(self._elements):
            self._walk(directory)
        elif (literal := self._elements[position].literal) is not None:
            self._match_literal(directory, literal, position)
        else:
            self._match_wildcard(directory, position)

    def _match_literal(self, directory: _Entry, name: str, position: int) -> None:
        # A listing, not a stat, so that case matters on every file system.
        self._watcher.watch_lookup(directory.real)
        listing = self._list(directory)
        kind = listing.get(name)
        if kind not in (FILE, DIRECTORY) or (kind == FILE and position + 1 < len(self._elements)):
            self._watcher.watch(directory.real)
        if kind is None:
            self._missed = directory.prefix(), name, listing
        elif child := self._reach(directory, name, kind, _NAMED):
            self._match(child, position + 1)

    def _match_wildcard(self, directory: _Entry, position: int) -> None:
        element = self._elements[position]
        listing = self._scan(directory)
        if element is ANY_DIRECTORIES:
            self._match(directory, position + 1)
        for name, kind in listing.items():
            if element is ANY_DIRECTORIES:
                if kind != FILE and (child := self._reach(directory, name, kind, _WALKED)):
                    self._match(child, position)
            elif element.matches(name) and (child := self._reach(directory, name, kind, _MATCHED)):
                self._match(child, position + 1)

    def _walk(self, directory: _Entry) -> None:
        prefix, real_prefix = directory.prefix(), join(directory.real, "")
        for name, kind in self._scan(directory).items():
            # Nearly every entry is an ordinary file, which needs no record of its own.
            if kind == FILE and names.valid_name(name):
                if not self._leaves_out(directory, name, kind, _WALKED):
                    self.files[prefix + name] = real_prefix + name
            elif child := self._reach(directory, name, kind, _WALKED):
                if child.kind == SPECIAL:
                    self.left_out[child.path] = NOT_A_FILE
                else:
                    self._take(child)

    def _list(self, directory: _Entry) -> dict[str, int]:
        if directory.path.count("/") >= names.MOST_LEVELS:
            raise self._pattern.fault(f"more than {names.MOST_LEVELS} levels of directories")
        try:
            return self._watcher.entries(directory.real)
        except OSError as error:
            raise self._pattern.fault(
                f"cannot read directory {directory.path or directory.real}: {error.strerror}"
            ) from None

    def _scan(self, directory: _Entry) -> dict[str, int]:
        """Lists a directory whose every entry matters."""
        self._watcher.watch(directory.real)
        directory.is_tools = self._watcher.is_tools_directory(directory.real)
        listing = self._list(directory)
        self._count(len(listing) if directory.linked else 0)
        return listing

    def _count(self, linked_entries: int) -> None:
        before = self._linked_entries
        self._linked_entries += linked_entries
        if max(self._linked_entries, len(self.files)) > names.MOST_ENTRIES:
            raise self._pattern.fault(f"more than {names.MOST_ENTRIES:,} entries")
        if before < _MANY_LINKED_ENTRIES <= self._linked_entries and type(self) is Search:
            _Census(self._survey, self._base, self._excludes, self._pattern).run()

    def _leaves_out(self, directory: _Entry, name: str, kind: int, how: int) -> bool:
        if directory.exclusions and step_exclusions(directory.exclusions, name) is None:
            reason = EXCLUDED
        elif how == _NAMED:
            return False
        elif name in names.VERSION_CONTROL:
            reason = VERSION_CONTROL
        elif how == _WALKED and name[0] in "._" and not self._pattern.takes_hidden:
            reason = HIDDEN
        elif names.looks_secret(name, kind != FILE):
            reason = SECRET
        elif (
            name in self._survey.own_names
            and join(directory.real, name) in self._survey.own_outputs
        ) or (directory.is_tools and names.is_tools_file(name)):
            reason = BUILD_TREE
        else:
            return False
        self.left_out[directory.prefix() + name] = reason
        return True

    def _reach(self, directory: _Entry, name: str, kind: int, how: int) -> _Entry | None:
        if self._leaves_out(directory, name, kind, how):
            return None
        exclusions = step_exclusions(directory.exclusions, name) if kind != FILE else None
        entry = _Entry(directory, name, join(directory.real, name), kind, exclusions or ())
        if kind == LINK:
            self._follow(entry)
            if how != _NAMED and (reason := _guarded_target(directory.real, entry)):
                self.left_out[entry.path] = reason
                return None
        if entry.kind == DIRECTORY and how != _NAMED:
            for marker in names.BUILD_TREE_MARKERS:
                if os.path.lexists(join(entry.real, marker)):
                    self._watcher.watch(join(entry.real, marker))
                    self.left_out[entry.path] = BUILD_TREE
                    return None
        return entry

    def _follow(self, link: _Entry) -> None:
        target = self._watcher.follow(link.real)
        kind = kind_of(target)
        if kind is None:
            note = "it is a link that leads nowhere"
        elif kind == DIRECTORY and _loops(link, target):
            note = "it is a link to a directory above itself"
        elif not self._survey.follow_symlinks and not is_inside(target, self._base):
            note = f"it is a link to {target}, outside the base; FOLLOW_SYMLINKS allows that"
        else:
            link.real, link.kind, link.linked = target, kind, True
            return
        raise self._pattern.fault(
            f"cannot embed irregular file {link.path}", note + ", and EXCLUDE can leave it out"
        )

    def _check_name(self, entry: _Entry) -> None:
        if entry.has_bad_name():
            reason = f"invalid name {entry.name}"
        elif entry.bad_directory is not None:
            reason = f"in invalid directory {entry.bad_directory}"
        else:
            return
        what = "directory" if entry.kind == DIRECTORY else "file"
        raise self._pattern.fault(f"cannot embed {what} {entry.path}: {reason}")

    def _nothing_found(self) -> Fault:
        from .hints import for_no_match

        advice = [
            _ADVICE[why].format(path) for path, why in self.left_out.items() if why in _ADVICE
        ]
        if HIDDEN in self.left_out.values():
            wider = Pattern(f"all:{self._pattern.text}", self._pattern.place, optional=True)
            search = Search(self._survey, self._base, self._excludes, wider)
            try:
                search.run()
            except Fault:
                pass
            advice[:0] = [f"{wider.text} would take {path}" for path in list(search.files)[:1]]
        if self._found_directory and all(each.literal is not None for each in self._elements):
            return self._pattern.fault(
                f"cannot embed directory {self._found_directory}: contains no embeddable files",
                *advice[:1],
            )
        notes = advice[:1] or for_no_match(self._pattern.glob, self._base, self._missed)
        return self._pattern.fault("no matching files found", *notes)


class _Census(Search):
    """Counts what links would multiply a tree to, visiting each real directory once."""

    def run(self) -> None:
        self._sizes: dict[tuple[str, int, Exclusions], int] = {}
        self._pattern = Pattern(self._pattern.text, self._pattern.place, optional=True)
        super().run()

    def _enter(self, directory: _Entry, position: int) -> None:
        key = directory.real, position, directory.exclusions
        if directory.linked and key in self._sizes:
            self._count(self._sizes[key])
            return
        before = self._linked_entries
        super()._enter(directory, position)
        if directory.linked:
            self._sizes[key] = self._linked_entries - before


def _guarded_target(directory: str, link: _Entry) -> str | None:
    """An innocent name must not sweep in, through a link, what its own name would keep out."""
    here, parts = directory.split("/"), link.real.split("/")
    shared = len(os.path.commonprefix([here, parts]))
    for number, name in enumerate(parts[shared:], shared + 1):
        if name in names.VERSION_CONTROL:
            return VERSION_CONTROL
        if names.looks_secret(name, number < len(parts) or link.kind == DIRECTORY):
            return SECRET
    return None


def _loops(link: _Entry, target: str) -> bool:
    above = link.above
    while above is not None:
        if is_inside(above.real, target):
            return True
        above = above.above
    return False
