"""Gathers one variable's groups into one sorted set of embedded paths."""

from __future__ import annotations

from . import names
from .faults import Fault, Faults
from .resolve import HIDDEN, SECRET, Search
from .watch import FILE, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .faults import Place
    from .patterns import Pattern
    from .request import Group, Variable
    from .resolve import Survey

_MOST_NAMED_IN_A_NOTE = 3


class Selection:
    def __init__(self, variable: Variable, survey: Survey) -> None:
        self.variable = variable
        self.sources: dict[str, str] = {}  # embedded path -> real path
        self.left_out: dict[str, tuple[str, Pattern]] = {}
        self._takers: list[tuple[str, Place, dict[str, str]]] = []
        self._faults: list[Fault] = []
        self._misread_excludes: list[tuple[Place, str]] = []

        for group in variable.groups:
            self._add_patterns(group, survey)
            self._add_named_files(group, survey)
        if not self._faults:
            self._check_as_a_whole()
        if self._faults:
            raise Faults(self._faults)
        # With the slash sorted first, this is walk order.
        self.paths = sorted(self.sources, key=lambda path: path.replace("/", "\0"))
        if self.left_out:
            for path in self.sources.keys() | self._directories:
                self.left_out.pop(path, None)

    def takers(self) -> dict[str, tuple[str, Place]]:
        """For each path, the first pattern that took it, and where that was written."""
        return {path: (text, at) for text, at, files in reversed(self._takers) for path in files}

    def notes(self) -> list[tuple[Place, str]]:
        """What the defaults left out that a user might miss."""
        found: dict[tuple[str, Pattern], list[str]] = {}
        for path, cause in self.left_out.items():
            if cause[0] == SECRET or (cause[0] == HIDDEN and path.rpartition("/")[2][0] == "_"):
                found.setdefault(cause, []).append(path)
        notes = list(self._misread_excludes)
        for (reason, pattern), paths in found.items():
            listed = ", ".join(paths[:_MOST_NAMED_IN_A_NOTE])
            if len(paths) > _MOST_NAMED_IN_A_NOTE:
                listed += f" and {len(paths) - _MOST_NAMED_IN_A_NOTE} more"
            why = (
                "what looks like a secret is embedded only when named in full"
                if reason == SECRET
                else f"names that start with _ need all:{pattern.text}"
            )
            notes.append((pattern.place, f"pattern {pattern.text}: left out {listed}: {why}"))
        return notes

    def _add_patterns(self, group: Group, survey: Survey) -> None:
        if not group.patterns:
            return
        base = survey.watcher.follow(group.base)
        excludes = []
        for pattern in group.excludes:
            try:
                excludes.append(pattern.elements())
            except Fault as fault:
                self._faults.append(fault)
        searches = []
        for pattern in group.patterns:
            try:
                search = Search(survey, base, excludes, pattern)
                search.run()
            except Fault as fault:
                self._faults.append(fault)
                continue
            self._add(group.prefix, pattern.text, pattern.place, search.files)
            for path, reason in search.left_out.items():
                self.left_out.setdefault(group.prefix + path, (reason, pattern))
            searches.append(search)
        if not self._faults:
            self._note_misread_excludes(group, searches)

    def _note_misread_excludes(self, group: Group, searches: list[Search]) -> None:
        """In .gitignore a pattern with no slash applies at every depth; here, only at the top."""
        for pattern in group.excludes:
            if "/" in pattern.glob or pattern.glob == "**":
                continue
            matches = pattern.elements()[0].matches
            if any(
                "/" not in path and matches(path) for each in searches for path in each.left_out
            ):
                continue
            present = {name for each in searches for path in each.files for name in path.split("/")}
            if name := min(filter(matches, present), default=None):
                text = f"EXCLUDE {pattern.text} left nothing out: for a {name} below the base's top"
                self._misread_excludes.append((pattern.place, f"{text}, write **/{pattern.glob}"))

    def _add_named_files(self, group: Group, survey: Survey) -> None:
        for source, path, place in group.files:
            real = survey.watcher.follow(source)
            kind = kind_of(real)
            if kind == FILE:
                self._add(group.prefix, "FILE", place, {path: real})
            elif kind is None:
                note = "if the build makes it, say so with DEPENDS (depends: in Meson)"
                self._faults.append(Fault(f"FILE {source}: no such file", place, note))
            else:
                note = "FROM takes a directory from anywhere"
                self._faults.append(Fault(f"FILE {source}: not a regular file", place, note))

    def _add(self, prefix: str, text: str, place: Place, files: dict[str, str]) -> None:
        if prefix:
            files = {prefix + path: real for path, real in files.items()}
        for path in sorted(self.sources.keys() & files.keys()):
            if self.sources[path] != files[path]:
                both = f"{self.sources[path]} and {files[path]}"
                self._faults.append(Fault(f"two files would be embedded as {path}: {both}", place))
                return
        self.sources.update(files)
        self._takers.append((text, place, files))

    def _check_as_a_whole(self) -> None:
        def refuse(path: str, message: str) -> None:
            self._faults.append(Fault(message, self.takers()[path][1]))

        variable = self.variable
        if variable.type != "fs" and len(self.sources) > 1:
            message = f"invalid embedfs:embed: multiple files for type {variable.type}"
            first, second = sorted(self.sources)[:2]
            note = f"{len(self.sources)} files match, starting with {first} and {second}"
            self._faults.append(Fault(message, variable.place, note))

        self._directories = _directories_of(self.sources)
        for path in sorted(self._directories & self.sources.keys())[:1]:
            refuse(path, f"{path} would be embedded as both a file and a directory")
        if len(self.sources) + len(self._directories) > names.MOST_ENTRIES:
            self._faults.append(Fault(f"more than {names.MOST_ENTRIES:,} entries", variable.place))
        if any(path.count("/") + 1 >= names.MOST_LEVELS for path in self._directories):
            self._faults.append(Fault(f"more than {names.MOST_LEVELS} levels", variable.place))

        if len(set(map(str.casefold, self.sources))) < len(self.sources):
            # Go folds letter by letter; equal lengths keep "ß" apart from "ss", as there.
            seen: dict[tuple[str, int], str] = {}
            for path in sorted(self.sources):
                other = seen.setdefault((path.casefold(), len(path)), path)
                if other != path:
                    refuse(path, f'case-insensitive file name collision: "{other}" and "{path}"')
                    break


def _directories_of(paths: dict[str, str]) -> set[str]:
    directories: set[str] = set()
    level = set(paths)
    while level:
        level = {path.rpartition("/")[0] for path in level} - directories - {""}
        directories |= level
    return directories
