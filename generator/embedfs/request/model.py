"""What the user asked for, once it has been read."""

from __future__ import annotations

from ..base.errors import UserError
from ..base.names import ENCODINGS
from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base.errors import Place


class Word(Record):
    """A keyword or a value, and where it was written."""

    text: str
    place: Place


class Call(Record):
    """One embed_resources(), .embed file or command line."""

    words: list[Word]
    source_dir: str  # what its relative paths start from


class Pattern(Record):
    """A pattern as it was written. patterns.py parses it."""

    text: str
    place: Place
    is_optional: bool

    @property
    def glob(self) -> str:
        return self.text.removeprefix("all:")

    @property
    def takes_hidden(self) -> bool:
        return self.text.startswith("all:")

    def error(self, reason: str, *notes: str) -> UserError:
        return UserError(f"pattern {self.text}: {reason}", self.place, *notes)


class NamedFile(Record):
    """FILE source AS path."""

    source: str
    path: str
    place: Place


class Group:
    """Patterns that share a base directory. A call starts with one, and each FROM adds one."""

    def __init__(self, base: str, place: Place = None) -> None:
        self.base = base
        self.place = place
        self.prefix = ""
        self.patterns: list[Pattern] = []
        self.excludes: list[Pattern] = []
        self.files: list[NamedFile] = []
        self.overrides = False
        self.follows_symlinks = False


class SetSpec:
    """A set as it was asked for: the C++ name that gives it, and the groups that fill it."""

    def __init__(self, name: str, groups: list[Group], place: Place = None) -> None:
        self.name = name
        self.groups = groups
        self.place = place
        self.type = "fs"
        self.namespaces = ["embedded"]  # each may start with "inline "
        self.is_const = True

    @property
    def qualified_name(self) -> str:
        return "::".join([*(each.removeprefix("inline ") for each in self.namespaces), self.name])


class Request:
    """All that one run is to embed: the set `spec`, or else the sets that `sources` declare."""

    def __init__(self, spec: SetSpec) -> None:
        self.spec = spec
        self.sources: list[Word] = []
        self.depends: list[str] = []
        self.alignment = 16
        self.compress: str | None = None
        self.precompress: set[str] = set()
        self.backend: str | None = None
        self.is_live = False
        self.given: dict[str, Place] = {}  # where each keyword of the first call stands

    @property
    def encodings(self) -> list[str]:
        return [each for each in ENCODINGS if each in self.precompress or each == self.compress]
