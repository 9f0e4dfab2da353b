"""Finds the files that one pattern names. docs/patterns.md has the rules."""

from __future__ import annotations

import os

from ..base.limits import MAX_ENTRIES, MAX_LEVELS
from ..base.paths import fold, is_inside, join, valid_name
from ..base.record import Record
from ..base.stats import ABSENT, DIRECTORY, FILE, LINK, SPECIAL
from ..request.patterns import ANY_DIRECTORIES
from . import rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..base.errors import UserError
    from ..request.model import Pattern
    from .base_dir import BaseDir
    from .exclusions import Progress

# How an entry was reached: by its name, by a wildcard, or by a walk or `**`.
_NAMED, _MATCHED, _WALKED = range(3)

# From here on it is worth finding out, before going further, whether the limit will be passed.
_MANY_LINKED_ENTRIES = 5000
_MAX_LINKS_IN_A_ROW = 40


class LeftOut(Record):
    """An entry that a pattern passed over."""

    reason: str
    pattern: Pattern
    real: str


class _Entry:
    """A file or directory that the search has reached, with the way that led to it."""

    outputs: Mapping[str, str]  # from BaseDir.outputs_in(), once the directory is scanned

    def __init__(
        self, above: _Entry | None, name: str, real: str, kind: str, exclusions: Progress
    ) -> None:
        self.above = above
        self.name = name
        self.real = real
        self.kind = kind
        self.exclusions = exclusions
        self.path: str = above.prefix() + name if above else ""
        self.is_linked: bool = above is not None and above.is_linked
        self.bad_directory: str | None = None
        if above is not None:
            self.bad_directory = above.name if above.has_bad_name() else above.bad_directory

    def prefix(self) -> str:
        return self.path + "/" if self.path else ""

    def has_bad_name(self) -> bool:
        return rules.is_version_control(self.name) or not valid_name(self.name)


class Search:
    """One pattern's search. With `is_folded`, the glob is matched against folded names."""

    def __init__(self, base: BaseDir, pattern: Pattern, glob: str, is_folded: bool = False) -> None:
        self.pattern = pattern
        self.glob = glob
        self.files: dict[str, str] = {}  # the real path for each path below the base
        self.left_out: dict[str, LeftOut] = {}  # by path below the base
        self.walked: set[str] = set()  # the real paths of directories that were taken whole
        self.matched_directory: str | None = None
        self.missing: tuple[str, str] | None = None  # the last name not found: real directory, path
        self._base = base
        self._disk = base.disk
        self._is_folded = is_folded
        self._takes_hidden = pattern.takes_hidden
        self._elements = base.parse(pattern, glob)
        self._visited: set[tuple[str, int]] = set()
        self._linked_entries = 0

    def run(self) -> Search:
        base = self._base
        if base.exists:
            self._match(_Entry(None, "", base.path, DIRECTORY, base.exclusions.start), 0)
        return self

    def has_wildcard(self) -> bool:
        return any(element.literal is None for element in self._elements)

    def _match(self, entry: _Entry, position: int) -> None:
        """Goes on from an entry that the first `position` elements matched."""
        if position < len(self._elements):
            if entry.kind == DIRECTORY:
                self._enter(entry, position)
        elif entry.kind == DIRECTORY:
            self.matched_directory = entry.path
            self._take(entry)
        elif not self.glob.endswith("/**"):
            self._take(entry)

    def _take(self, entry: _Entry) -> None:
        self._check_name(entry)
        if entry.kind == SPECIAL:
            raise self.pattern.error(f"cannot embed irregular file {entry.path}")
        if entry.kind == FILE:
            self.files[entry.path] = entry.real
        else:
            self._enter(entry, len(self._elements))

    def _enter(self, directory: _Entry, position: int) -> None:
        # Several `**` can reach one directory in exponentially many ways.
        if (directory.path, position) in self._visited:
            return
        self._visited.add((directory.path, position))
        if directory.path.count("/") >= MAX_LEVELS:
            raise self.pattern.error(f"more than {MAX_LEVELS} levels of directories")
        try:
            if position == len(self._elements):
                self._walk(directory)
            elif (literal := self._elements[position].literal) is not None:
                self._match_literal(directory, literal, position)
            else:
                self._match_wildcard(directory, position)
        except OSError as error:
            raise self._unreadable(directory, error) from None

    def _unreadable(self, directory: _Entry, error: OSError) -> UserError:
        name = directory.path or directory.real
        return self.pattern.error(f"cannot read directory {name}: {error.strerror}")

    def _match_literal(self, directory: _Entry, literal: str, position: int) -> None:
        real = directory.real
        for name in self._disk.names_that_fold_to(real, literal) if self._is_folded else [literal]:
            kind = self._disk.look_up(real, name)
            if kind == ABSENT:
                self.missing = real, directory.prefix() + name
            elif child := self._reach(directory, name, kind, _NAMED):
                self._match(child, position + 1)

    def _match_wildcard(self, directory: _Entry, position: int) -> None:
        element = self._elements[position]
        entries = self._scan(directory)
        if element is ANY_DIRECTORIES:
            self._match(directory, position + 1)
        for name, kind in entries.items():
            if element is ANY_DIRECTORIES:
                if kind != FILE and (child := self._reach(directory, name, kind, _WALKED)):
                    self._match(child, position)
            elif element.matches(fold(name) if self._is_folded else name) and (
                child := self._reach(directory, name, kind, _MATCHED)
            ):
                self._match(child, position + 1)

    def _walk(self, directory: _Entry) -> None:
        self.walked.add(directory.real)
        prefix, real_prefix = directory.prefix(), join(directory.real, "")
        for name, kind in self._scan(directory).items():
            # Nearly every entry is an ordinary file, which needs no _Entry of its own.
            if kind == FILE and valid_name(name):
                if not self._leaves_out(directory, name, kind, _WALKED):
                    self.files[prefix + name] = real_prefix + name
            elif child := self._reach(directory, name, kind, _WALKED):
                if child.kind == SPECIAL:
                    self.left_out[child.path] = LeftOut(rules.NOT_A_FILE, self.pattern, child.real)
                else:
                    self._take(child)

    def _scan(self, directory: _Entry) -> dict[str, str]:
        entries = self._disk.scan(directory.real)
        directory.outputs = self._base.outputs_in(directory.real)
        self._count(len(entries) if directory.is_linked else 0)
        return entries

    def _count(self, linked_entries: int) -> None:
        before = self._linked_entries
        self._linked_entries += linked_entries
        if max(self._linked_entries, len(self.files)) > MAX_ENTRIES:
            raise self.pattern.error(f"more than {MAX_ENTRIES:,} entries")
        if before < _MANY_LINKED_ENTRIES <= self._linked_entries and type(self) is Search:
            _LinkCount(self._base, self.pattern, self.glob, self._is_folded).run()

    def _leaves_out(self, directory: _Entry, name: str, kind: str, how: int) -> bool:
        """Judges an entry by its own name."""
        reason: str | None
        if directory.exclusions and self._base.exclusions.step(directory.exclusions, name) is None:
            reason = rules.EXCLUDED
        elif how == _NAMED:
            return False
        else:
            reason = rules.guarded_name(name, kind != FILE)
            is_hidden = how == _WALKED and name[0] in "._" and not self._takes_hidden
            if is_hidden and reason in (None, rules.SECRET):
                reason = rules.HIDDEN
            elif name in directory.outputs:
                reason = directory.outputs[name]
        if reason:
            real = join(directory.real, name)
            self.left_out[directory.prefix() + name] = LeftOut(reason, self.pattern, real)
        return reason is not None

    def _reach(self, directory: _Entry, name: str, kind: str, how: int) -> _Entry | None:
        """The entry with any link followed, or None if it is left out."""
        if kind == ABSENT or self._leaves_out(directory, name, kind, how):
            return None
        exclusions = kind != FILE and self._base.exclusions.step(directory.exclusions, name)
        entry = _Entry(directory, name, join(directory.real, name), kind, exclusions or ())
        reason = self._follow(entry, how) if kind == LINK else None
        if not reason and entry.kind == DIRECTORY and how != _NAMED:
            try:
                if self._disk.has_any(entry.real, rules.marks_a_build_tree):
                    reason = rules.BUILD_TREE
            except OSError as error:
                raise self._unreadable(entry, error) from None
        if reason:
            self.left_out[entry.path] = LeftOut(reason, self.pattern, entry.real)
        return None if reason else entry

    def _follow(self, link: _Entry, how: int) -> str | None:
        """Turns a link into its target, or gives the reason to leave it out.

        An innocent name must not bring in, through a link, what is kept out under its own name.
        """
        base, target = self._base, self._disk.follow(link.real)
        kind = self._disk.kind(target)
        for path in self._names_of_target(link.real, target):
            if self._is_excluded(link, path):
                return rules.LINK_TO_EXCLUDED
            if how != _NAMED and (reason := _guarded_path(link.real, path, kind == DIRECTORY)):
                return reason
        if how != _NAMED and target in base.build.outputs:
            return base.build.outputs[target]
        if kind == ABSENT:
            note = "it is a link that leads nowhere"
        elif kind == DIRECTORY and _loops(link, target):
            note = "it is a link to a directory above itself"
        elif not base.follows_symlinks and not is_inside(target, base.path):
            note = f"it is a link to {target}, outside the base; FOLLOW_SYMLINKS allows that"
        else:
            link.real, link.kind, link.is_linked = target, kind, True
            return None
        raise self.pattern.error(
            f"cannot embed irregular file {link.path}", note + ", and EXCLUDE can leave it out"
        )

    def _is_excluded(self, link: _Entry, target: str) -> bool:
        """Judges the target by its path from each directory on the way here that holds it.

        Below the link, the patterns that were under way at its target then apply too.
        """
        above = link.above
        while above is not None:
            if is_inside(target, above.real):
                below = target[len(join(above.real, "")) :]
                progress = self._base.exclusions.walk(above.exclusions, below)
                if progress is None:
                    return True
                link.exclusions = tuple(dict.fromkeys(link.exclusions + progress))
            above = above.above
        return False

    def _names_of_target(self, link: str, target: str) -> list[str]:
        """The real path, and each other path by which a chain of links names it."""
        names = [target]
        while len(names) < _MAX_LINKS_IN_A_ROW and (written := self._disk.link_target(link)):
            written = os.path.normpath(written).replace(os.sep, "/")
            parent, name = os.path.split(written)
            link = join(self._disk.follow(parent), name)
            names += [written, link]
        return list(dict.fromkeys(names))

    def _check_name(self, entry: _Entry) -> None:
        if entry.has_bad_name():
            reason = f"invalid name {entry.name}"
        elif entry.bad_directory is not None:
            reason = f"in invalid directory {entry.bad_directory}"
        else:
            return
        what = "directory" if entry.kind == DIRECTORY else "file"
        raise self.pattern.error(f"cannot embed {what} {entry.path}: {reason}")


class _LinkCount(Search):
    """Counts what links would multiply a tree to, visiting each real directory once.

    Eighty links can make a tree of 2^40 entries. This refuses it in 0.1 s, where the search
    itself would take 12 s and 270 MB to reach the limit. The `scale` benchmark has the row.
    """

    def run(self) -> Search:
        self._sizes: dict[tuple[str, int, Progress], int] = {}
        return super().run()

    def _enter(self, directory: _Entry, position: int) -> None:
        key = directory.real, position, directory.exclusions
        if directory.is_linked and key in self._sizes:
            self._count(self._sizes[key])
            return
        before = self._linked_entries
        super()._enter(directory, position)
        if directory.is_linked:
            self._sizes[key] = self._linked_entries - before


def _guarded_path(link: str, target: str, is_directory: bool) -> str | None:
    """Judges the names that lead to a link's target, from where the two paths part."""
    parts = target.split("/")
    shared = len(os.path.commonprefix([link.split("/")[:-1], parts]))
    for number, name in enumerate(parts[shared:], shared + 1):
        if name and (reason := rules.guarded_name(name, number < len(parts) or is_directory)):
            return reason
    return None


def _loops(link: _Entry, target: str) -> bool:
    above = link.above
    while above is not None:
        if is_inside(above.real, target):
            return True
        above = above.above
    return False
