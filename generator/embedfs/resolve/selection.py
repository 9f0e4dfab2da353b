"""Gathers one set's groups into one sorted list of embedded paths."""

from __future__ import annotations

from ..base.errors import DEPENDS_ADVICE, Note, UserError, UserErrors
from ..base.limits import MAX_ENTRIES, MAX_LEVELS
from ..base.record import Record
from ..base.stats import ABSENT, FILE
from .base_dir import BaseDir
from .exclusions import Exclusions
from .near_misses import check_excludes, find_meant_file
from .search import LeftOut, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base.errors import Place
    from ..request.model import Group, Pattern, SetSpec
    from .base_dir import Build
    from .disk import Disk

# How plainly files were asked for: through a walk or a wildcard, by a pattern that spells out one
# file's path, or by FILE.
SWEPT, SPELT_OUT, BY_FILE = range(3)

_MANY_ERRORS = 20


class Match(Record):
    """The files that one pattern, or one FILE, brought in."""

    text: str
    place: Place
    how: int
    files: dict[str, str]  # the real path for each embedded path


class Selection:
    """The files of one set. Raises UserErrors, with the first error of each pattern."""

    def __init__(self, spec: SetSpec, disk: Disk, build: Build) -> None:
        self.spec = spec
        self.sources: dict[str, str] = {}  # the real path for each embedded path
        self.matches: list[Match] = []
        self.left_out: dict[str, LeftOut] = {}
        self.idle_excludes: list[Note] = []
        self._walked: set[str] = set()
        self._disk = disk
        self._build = build
        self._errors: list[UserError] = []
        self._idle_optionals: list[tuple[BaseDir, Search]] = []

        for group in spec.groups:
            self._add_group(group)
        if not self._errors:
            self._check_optionals()
            self._check_as_a_whole()
        if self._errors:
            raise UserErrors(self._errors)
        # With the slash sorted first, this is walk order.
        self.paths = sorted(self.sources, key=lambda path: path.replace("/", "\0"))
        # What one pattern passed over, another may have taken. A part of a directory is not enough.
        self.left_out = {
            path: entry
            for path, entry in self.left_out.items()
            if path not in self.sources
            and not (path in self.directories and self._disk.follow(entry.real) in self._walked)
        }

    def match_of_each_path(self) -> dict[str, Match]:
        """The first match that brought in the file which ended up at each path."""
        return {
            path: match
            for match in reversed(self.matches)
            for path, real in match.files.items()
            if self.sources[path] == real
        }

    def _add_group(self, group: Group) -> None:
        in_group: dict[str, str] = {}
        for match in self._search(group) + self._named_files(group):
            if group.prefix:
                files = {group.prefix + path: real for path, real in match.files.items()}
                match = match._replace(files=files)
            earlier = in_group if group.overrides else self.sources
            for path in sorted(earlier.keys() & match.files.keys()):
                if earlier[path] != match.files[path]:
                    self._errors.append(_clash(path, earlier[path], match, path in in_group))
                    break
            in_group.update(match.files)
            self.sources.update(match.files)
            self.matches.append(match)

    def _search(self, group: Group) -> list[Match]:
        if not group.patterns:
            return []
        base = BaseDir(group, self._disk, self._build)
        errors_before = len(self._errors)
        excludes = self._set_exclusions(base, group)
        matches = []
        for pattern in group.patterns:
            if len(self._errors) >= _MANY_ERRORS and "*" in pattern.glob:
                continue  # each may take a pass over the tree, and the build has failed anyway
            try:
                matches.append(self._search_for(pattern, base, group.prefix))
            except UserError as error:
                self._errors.append(error)
        if excludes and len(self._errors) == errors_before:
            paths = [path for match in matches for path in match.files]
            self._errors += check_excludes(base, group.prefix, excludes, paths)
            self.idle_excludes += [
                Note(pattern.place, f"EXCLUDE {pattern.text} left nothing out")
                for number, (pattern, _) in enumerate(excludes)
                if number not in base.exclusions.matched
            ]
        return matches

    def _set_exclusions(self, base: BaseDir, group: Group) -> list[tuple[Pattern, str]]:
        """Gives each sound EXCLUDE with its glob."""
        excludes, parsed = [], []
        for pattern in group.excludes:
            try:
                glob = base.glob_of(pattern.glob, may_anchor=True)
                parsed.append(base.parse(pattern, glob))
                excludes.append((pattern, glob))
            except UserError as error:
                self._errors.append(error)
        base.exclusions = Exclusions(parsed)
        return excludes

    def _search_for(self, pattern: Pattern, base: BaseDir, prefix: str) -> Match:
        search = Search(base, pattern, base.glob_of(pattern.glob)).run()
        if not search.files and not pattern.is_optional:
            from .hints import nothing_found

            raise nothing_found(base, search, len(self._errors) < _MANY_ERRORS)
        if not search.files:
            self._idle_optionals.append((base, search))
        for path, entry in search.left_out.items():
            self.left_out.setdefault(prefix + path, entry)
        self._walked |= search.walked
        is_swept = search.has_wildcard() or search.matched_directory is not None
        return Match(pattern.text, pattern.place, SWEPT if is_swept else SPELT_OUT, search.files)

    def _named_files(self, group: Group) -> list[Match]:
        matches = []
        for source, path, place in group.files:
            real = self._disk.follow(source)
            kind = self._disk.kind(real)
            if kind == FILE:
                matches.append(Match("FILE", place, BY_FILE, {path: real}))
            elif kind == ABSENT:
                self._errors.append(
                    UserError(f"FILE {source}: no such file", place, DEPENDS_ADVICE)
                )
            else:
                note = "FROM takes a directory from anywhere"
                self._errors.append(UserError(f"FILE {source}: not a regular file", place, note))
        return matches

    def _check_optionals(self) -> None:
        embedded = {real for match in self.matches for real in match.files.values()}
        for base, search in self._idle_optionals:
            if meant := find_meant_file(base, search.pattern, embedded):
                path, advice = meant
                problem = f"OPTIONAL {search.pattern.text} does not take {path}"
                self._errors.append(UserError(problem, search.pattern.place, *advice))

    def _check_as_a_whole(self) -> None:
        def refuse(path: str, message: str) -> None:
            self._errors.append(UserError(message, self.match_of_each_path()[path].place))

        spec = self.spec
        if spec.type != "fs" and len(self.sources) > 1:
            message = f"invalid embedfs:embed: multiple files for type {spec.type}"
            first, second = sorted(self.sources)[:2]
            note = f"{len(self.sources)} files match, starting with {first} and {second}"
            self._errors.append(UserError(message, spec.place, note))

        self.directories = _directories_of(self.sources)
        for path in sorted(self.directories & self.sources.keys())[:1]:
            refuse(path, f"{path} would be embedded as both a file and a directory")
        if len(self.sources) + len(self.directories) > MAX_ENTRIES:
            self._errors.append(UserError(f"more than {MAX_ENTRIES:,} entries", spec.place))
        if any(path.count("/") + 1 >= MAX_LEVELS for path in self.directories):
            self._errors.append(UserError(f"more than {MAX_LEVELS} levels", spec.place))

        if len(set(map(str.casefold, self.sources))) < len(self.sources):
            # Go folds letter by letter; equal lengths keep "ß" apart from "ss", as there.
            seen: dict[tuple[str, int], str] = {}
            for path in sorted(self.sources):
                other = seen.setdefault((path.casefold(), len(path)), path)
                if other != path:
                    refuse(path, f'case-insensitive file name collision: "{other}" and "{path}"')
                    break


def _clash(path: str, earlier: str, match: Match, is_in_one_group: bool) -> UserError:
    problem = f"two files would be embedded as {path}: {earlier} and {match.files[path]}"
    notes = [] if is_in_one_group else ["OVERRIDE lets a group's files replace earlier groups'"]
    return UserError(problem, match.place, *notes)


def _directories_of(paths: dict[str, str]) -> set[str]:
    directories: set[str] = set()
    level = set(paths)
    while level:
        level = {path.rpartition("/")[0] for path in level} - directories - {""}
        directories |= level
    return directories
