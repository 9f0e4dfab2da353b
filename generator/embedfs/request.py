"""Reads the keywords of a call, the same from CMake, Meson, a .embed file and the command line."""

from __future__ import annotations

import os

from . import backend
from .faults import Fault
from .identifiers import as_identifier, is_identifier
from .image import FORMS
from .names import valid_path
from .patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .faults import Place

    Word = tuple[str, Place]

FLAGS = ("FOLLOW_SYMLINKS", "PUBLIC", "C_API")
SINGLES = (
    *("NAME", "NAMESPACE", "TYPE", "BASE_DIR", "PREFIX", "FROM", "FILE", "AS"),
    *("ALIGN", "COMPRESS", "BACKEND"),
)
LISTS = ("PATTERNS", "OPTIONAL", "EXCLUDE", "DEPENDS", "PRECOMPRESS", "SOURCES")
KEYWORDS = frozenset(FLAGS + SINGLES + LISTS)

_REPEATABLE = frozenset({*LISTS, "FROM", "FILE", "AS"})
_WITH_SOURCES = frozenset(
    {"SOURCES", "NAME", "DEPENDS", "ALIGN", "FOLLOW_SYMLINKS", "COMPRESS", "PRECOMPRESS", "BACKEND"}
)
_MOST_ALIGNMENT = 65536


class Group:
    """Patterns that share a base directory."""

    def __init__(self, base: str) -> None:
        self.base = base
        self.prefix = ""
        self.patterns: list[Pattern] = []
        self.excludes: list[Pattern] = []
        self.files: list[tuple[str, str, Place]] = []  # source, embedded path


class Variable:
    """What one tree is made for: a set's accessor, or a variable under a directive."""

    def __init__(self, name: str, groups: list[Group]) -> None:
        self.name = name
        self.groups = groups
        self.type = "fs"
        self.namespaces = ["embedded"]  # each may start with "inline "
        self.is_const = True
        self.place: Place = None

    @property
    def label(self) -> str:
        """The qualified name, with dots, as it may become a directory's name."""
        return ".".join([*(each.removeprefix("inline ") for each in self.namespaces), self.name])


class Clause:
    def __init__(self, keyword: str, place: Place) -> None:
        self.keyword = keyword
        self.place = place
        self.values: list[Word] = []


class Request:
    def __init__(self, words: Sequence[Word], source_dir: str, default_name: str | None) -> None:
        self.source_dir = source_dir
        self.clauses = _split_clauses(words)
        self.variable = Variable(as_identifier(default_name or "assets"), [Group(source_dir)])
        self.sources: list[tuple[str, Place]] = []
        self.depends: list[str] = []
        self.alignment = 16
        self.compress: str | None = None
        self.forms: list[str] = []
        self.backend: str | None = None

        self.given: dict[str, Place] = {}
        for position, clause in enumerate(self.clauses):
            self._note_keyword(clause)
            for value, place in clause.values:
                self._read_value(clause.keyword, value, place, position)
        self.forms = [form for form in FORMS if form in self.forms or form == self.compress]
        self._check_complete()

    def _note_keyword(self, clause: Clause) -> None:
        keyword = clause.keyword
        if keyword in self.given and keyword not in _REPEATABLE:
            raise Fault(f"{keyword} is given twice", clause.place)
        if keyword == "BASE_DIR" and "FROM" in self.given:
            raise Fault("BASE_DIR must come before FROM, which sets its own base", clause.place)
        if keyword == "FROM":
            self.given.pop("PREFIX", None)
        if not clause.values and keyword not in (*FLAGS, "OPTIONAL", "EXCLUDE", "DEPENDS"):
            raise Fault(f"{keyword} needs a value", clause.place)
        self.given[keyword] = clause.place

    def _read_value(self, keyword: str, value: str, place: Place, position: int) -> None:
        def require(holds: bool, wanted: str) -> None:
            if not holds:
                raise Fault(f'{keyword} "{value}": expected {wanted}', place)

        def one_of(choices: Sequence[str]) -> str:
            require(value in choices, "one of " + ", ".join(choices))
            return value

        def on_disk() -> str:
            require(value != "" and "\0" not in value, "a path")
            return os.path.join(self.source_dir, value)

        def embedded(path: str) -> str:
            require(valid_path(path), "a relative path such as static/img, with no . or .. in it")
            return path

        def beside(step: int, other: str) -> Clause:
            clauses = self.clauses[position + step :][:1] if position + step >= 0 else []
            require(bool(clauses) and clauses[0].keyword == other, "FILE <file> AS <path>")
            return clauses[0]

        variable = self.variable
        group = variable.groups[-1]
        if keyword in ("PATTERNS", "OPTIONAL"):
            group.patterns.append(Pattern(value, place, optional=keyword == "OPTIONAL"))
        elif keyword == "EXCLUDE":
            group.excludes.append(Pattern(value, place))
        elif keyword == "BASE_DIR":
            group.base = on_disk()
        elif keyword == "FROM":
            variable.groups.append(Group(on_disk()))
        elif keyword == "PREFIX":
            group.prefix = embedded(value.removesuffix("/")) + "/"
        elif keyword == "FILE":
            beside(1, "AS")
            group.files.append((on_disk(), "", place))
        elif keyword == "AS":
            beside(-1, "FILE")
            source, _, source_place = group.files.pop()
            group.files.append((source, embedded(value), source_place))
        elif keyword == "NAME":
            require(is_identifier(value), "a C++ identifier that is not reserved")
            variable.name = value
        elif keyword == "NAMESPACE":
            variable.namespaces = value.split("::")
            require(all(map(is_identifier, variable.namespaces)), "C++ identifiers such as a::b")
        elif keyword == "TYPE":
            variable.type, variable.place = one_of(("fs", "string", "bytes")), place
        elif keyword == "ALIGN":
            powers = {str(1 << bit) for bit in range(_MOST_ALIGNMENT.bit_length())}
            require(value in powers, f"a power of two up to {_MOST_ALIGNMENT}")
            self.alignment = int(value)
        elif keyword == "COMPRESS":
            self.compress = one_of(("gzip", "zstd"))
        elif keyword == "PRECOMPRESS":
            self.forms.append(one_of(FORMS))
        elif keyword == "BACKEND":
            self.backend = one_of(backend.NAMES)
        elif keyword == "SOURCES":
            self.sources.append((on_disk(), place))
        else:
            self.depends.append(value)

    def _check_complete(self) -> None:
        if "SOURCES" in self.given:
            for keyword, place in self.given.items():
                if keyword not in _WITH_SOURCES:
                    raise Fault(f"{keyword} cannot be used with SOURCES", place)
            return
        first, *further = self.variable.groups
        starts = [clause.place for clause in self.clauses if clause.keyword == "FROM"]
        for group, place in zip(further, starts):
            if not group.patterns and not group.files:
                raise Fault("FROM needs its own PATTERNS or OPTIONAL after it", place)
        if not first.patterns and not first.files:
            if not further:
                raise Fault("nothing to embed: give PATTERNS, OPTIONAL, FILE or SOURCES")
            if first.prefix or first.excludes:
                raise Fault("PREFIX and EXCLUDE belong to a group: put them after FROM", starts[0])
        if "C_API" in self.given and self.variable.type != "fs":
            raise Fault("C_API needs TYPE fs", self.given["C_API"])


def _split_clauses(words: Sequence[Word]) -> list[Clause]:
    clauses: list[Clause] = []
    for word, place in words:
        last = clauses[-1] if clauses else None
        if word in KEYWORDS:
            clauses.append(Clause(word, place))
        elif last and (last.keyword in LISTS or (last.keyword in SINGLES and not last.values)):
            last.values.append((word, place))
        else:
            from .typos import unknown_keyword

            raise unknown_keyword(word, place)
    return clauses
