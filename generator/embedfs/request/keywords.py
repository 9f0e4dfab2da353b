"""Reads the keywords of a call, the same from CMake, Meson, a .embed file and the command line."""

from __future__ import annotations

import os

from ..base.errors import UserError
from ..base.limits import ALIGNMENTS
from ..base.names import BACKENDS, ENCODINGS
from ..base.paths import valid_path
from ..base.record import Record
from .identifiers import as_identifier, is_identifier
from .model import Group, NamedFile, Pattern, Request, SetSpec, Word
from .typos import looks_like_a_keyword, unknown_keyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..base.errors import Place
    from .model import Call

# How many values a keyword takes.
_NONE, _ONE, _ONE_OR_MORE, _ZERO_OR_MORE = range(4)
# Where it may stand. A setting is about the whole set: a call gives it once, and calls must agree.
_SETTING, _PER_CALL, _PER_GROUP, _REPEATABLE = range(4)


class Keyword(Record):
    """The shape of a keyword. _Reader.read_value() has its meaning."""

    values: int
    scope: int
    fits_sources: bool  # whether a call with SOURCES may have it


KEYWORDS = {
    "PATTERNS": Keyword(_ONE_OR_MORE, _REPEATABLE, fits_sources=False),
    "OPTIONAL": Keyword(_ZERO_OR_MORE, _REPEATABLE, fits_sources=False),
    "EXCLUDE": Keyword(_ZERO_OR_MORE, _REPEATABLE, fits_sources=False),
    "FROM": Keyword(_ONE, _REPEATABLE, fits_sources=False),
    "FILE": Keyword(_ONE, _REPEATABLE, fits_sources=False),
    "AS": Keyword(_ONE, _REPEATABLE, fits_sources=False),
    "SOURCES": Keyword(_ONE_OR_MORE, _REPEATABLE, fits_sources=True),
    "DEPENDS": Keyword(_ZERO_OR_MORE, _REPEATABLE, fits_sources=True),
    "PREFIX": Keyword(_ONE, _PER_GROUP, fits_sources=False),
    "OVERRIDE": Keyword(_NONE, _PER_GROUP, fits_sources=False),
    "BASE_DIR": Keyword(_ONE, _PER_CALL, fits_sources=False),
    "FOLLOW_SYMLINKS": Keyword(_NONE, _PER_CALL, fits_sources=True),
    "NAME": Keyword(_ONE, _SETTING, fits_sources=True),
    "NAMESPACE": Keyword(_ONE, _SETTING, fits_sources=False),
    "TYPE": Keyword(_ONE, _SETTING, fits_sources=False),
    "ALIGN": Keyword(_ONE, _SETTING, fits_sources=True),
    "COMPRESS": Keyword(_ONE, _SETTING, fits_sources=True),
    "PRECOMPRESS": Keyword(_ONE_OR_MORE, _SETTING, fits_sources=True),
    "BACKEND": Keyword(_ONE, _SETTING, fits_sources=True),
    "PUBLIC": Keyword(_NONE, _SETTING, fits_sources=False),
    "C_API": Keyword(_NONE, _SETTING, fits_sources=False),
    "LIVE": Keyword(_ONE, _SETTING, fits_sources=False),
}
SETTINGS = [name for name, keyword in KEYWORDS.items() if keyword.scope == _SETTING]


class _Clause(Record):
    """A keyword with the values that follow it."""

    keyword: str
    place: Place
    values: list[Word]


def read_calls(calls: Sequence[Call], default_name: str) -> Request:
    """The first call fixes the set's settings, and each later one adds its groups."""
    request, *later = (_Reader(call, default_name).read() for call in calls)
    for addition, call in zip(later, calls[1:]):
        _check_agreement(request, addition, call)
        request.spec.groups += addition.spec.groups
        request.sources += addition.sources
        request.depends += addition.depends
    return request


def _setting(request: Request, keyword: str) -> str:
    """A setting as a user would write it, such as "ALIGN 16"; or "no COMPRESS" if it is not on."""
    if KEYWORDS[keyword].values == _NONE:
        return keyword if keyword in request.given else f"no {keyword}"
    value = {
        "NAME": request.spec.name,
        "NAMESPACE": "::".join(request.spec.namespaces),
        "TYPE": request.spec.type,
        "ALIGN": str(request.alignment),
        "COMPRESS": request.compress,
        "PRECOMPRESS": " ".join(sorted(request.precompress)),
        "BACKEND": request.backend,
        "LIVE": str(int(request.is_live)),
    }[keyword]
    return f"{keyword} {value}" if value else f"no {keyword}"


def _check_agreement(first: Request, later: Request, call: Call) -> None:
    name = first.spec.name
    if bool(first.sources) != bool(later.sources):
        problem = f"the set {name} cannot have both SOURCES and patterns; give another NAME"
        raise UserError(problem, call.words[0].place)
    for keyword in filter(later.given.__contains__, SETTINGS):
        asked, fixed = _setting(later, keyword), _setting(first, keyword)
        if asked != fixed:
            note = "the first call fixes a set's settings; for a set of its own, give another NAME"
            problem = f"{asked} disagrees with the first call for the set {name}, which has {fixed}"
            raise UserError(problem, later.given[keyword], note)


class _Reader:
    """Turns one call into a request."""

    def __init__(self, call: Call, default_name: str) -> None:
        self.source_dir = call.source_dir
        self.clauses = _split_clauses(call.words)
        self.groups = [Group(call.source_dir)]
        self.request = Request(SetSpec(as_identifier(default_name or "assets"), self.groups))
        self.given = self.request.given
        self.given_in_group: set[str] = set()

    def read(self) -> Request:
        for position, clause in enumerate(self.clauses):
            self.read_keyword(clause)
            for value in clause.values:
                self.read_value(position, value)
        for group in self.groups:
            group.follows_symlinks = "FOLLOW_SYMLINKS" in self.given
        self.check_complete()
        return self.request

    def read_keyword(self, clause: _Clause) -> None:
        name, keyword = clause.keyword, KEYWORDS[clause.keyword]
        if name == "FROM":
            self.given_in_group.clear()
        earlier = self.given_in_group if keyword.scope == _PER_GROUP else self.given
        if name in earlier and keyword.scope != _REPEATABLE and keyword.values != _ONE_OR_MORE:
            raise UserError(f"{name} is given twice", clause.place)
        if name == "BASE_DIR" and "FROM" in self.given:
            raise UserError("BASE_DIR must come before FROM, which sets its own base", clause.place)
        if not clause.values and keyword.values in (_ONE, _ONE_OR_MORE):
            raise UserError(f"{name} needs a value", clause.place)
        self.given[name] = clause.place
        self.given_in_group.add(name)
        if name == "OVERRIDE":
            self.groups[-1].overrides = True

    def read_value(self, position: int, word: Word) -> None:
        keyword = self.clauses[position].keyword
        value, place = word

        def require(holds: bool, wanted: str) -> None:
            if not holds:
                raise UserError(f'{keyword} "{value}": expected {wanted}', place)

        def one_of(choices: Sequence[str]) -> str:
            require(value in choices, "one of " + ", ".join(choices))
            return value

        def on_disk() -> str:
            require(value != "" and "\0" not in value, "a path")
            return os.path.join(self.source_dir, value)

        def embedded(path: str) -> str:
            require(valid_path(path), "a relative path such as static/img, with no . or .. in it")
            return path

        def require_beside(at: int, other: str) -> None:
            is_there = 0 <= at < len(self.clauses) and self.clauses[at].keyword == other
            require(is_there, "FILE <file> AS <path>")

        request, spec, group = self.request, self.request.spec, self.groups[-1]
        if keyword in ("PATTERNS", "OPTIONAL"):
            group.patterns.append(Pattern(value, place, keyword == "OPTIONAL"))
        elif keyword == "EXCLUDE":
            group.excludes.append(Pattern(value, place, True))
        elif keyword == "BASE_DIR":
            group.base = on_disk()
        elif keyword == "FROM":
            self.groups.append(Group(on_disk(), self.clauses[position].place))
        elif keyword == "PREFIX":
            group.prefix = embedded(value.removesuffix("/")) + "/"
        elif keyword == "FILE":
            require_beside(position + 1, "AS")
            group.files.append(NamedFile(on_disk(), "", place))
        elif keyword == "AS":
            require_beside(position - 1, "FILE")
            group.files[-1] = group.files[-1]._replace(path=embedded(value))
        elif keyword == "NAME":
            require(is_identifier(value), "a C++ identifier that is not reserved")
            spec.name = value
        elif keyword == "NAMESPACE":
            spec.namespaces = value.split("::")
            require(all(map(is_identifier, spec.namespaces)), "C++ identifiers such as a::b")
        elif keyword == "TYPE":
            spec.type, spec.place = one_of(("fs", "string", "bytes")), place
        elif keyword == "ALIGN":
            require(value in map(str, ALIGNMENTS), f"a power of two up to {ALIGNMENTS[-1]}")
            request.alignment = int(value)
        elif keyword == "COMPRESS":
            request.compress = one_of(("gzip", "zstd"))
        elif keyword == "PRECOMPRESS":
            request.precompress.add(one_of(ENCODINGS))
        elif keyword == "BACKEND":
            request.backend = one_of(BACKENDS)
        elif keyword == "LIVE":
            # While CMake configures, a generator expression has no value yet.
            require(value in ("0", "1") or value.startswith("$<"), "0 or 1")
            request.is_live = value == "1"
        elif keyword == "SOURCES":
            request.sources.append(Word(on_disk(), place))
        elif keyword == "DEPENDS":
            request.depends.append(value)

    def check_complete(self) -> None:
        if "SOURCES" in self.given:
            for name, place in self.given.items():
                if not KEYWORDS[name].fits_sources:
                    raise UserError(f"{name} cannot be used with SOURCES", place)
            return
        first, *further = self.groups
        for group in further:
            if not group.patterns and not group.files:
                raise UserError("FROM needs its own PATTERNS or OPTIONAL after it", group.place)
        if not first.patterns and not first.files:
            if not further:
                problem = "nothing to embed: give PATTERNS, OPTIONAL, FILE or SOURCES"
                raise UserError(problem, self.clauses[0].place if self.clauses else None)
            if first.prefix or first.excludes or first.overrides:
                problem = "PREFIX, EXCLUDE and OVERRIDE belong to a group: put them after FROM"
                raise UserError(problem, further[0].place)
        if "C_API" in self.given and self.request.spec.type != "fs":
            raise UserError("C_API needs TYPE fs", self.given["C_API"])
        if "LIVE" in self.given and self.request.spec.type == "bytes":
            note = "a program may write to TYPE bytes, so its bytes cannot be replaced"
            raise UserError("LIVE needs TYPE fs or string", self.given["LIVE"], note)


def check_fits_c(request: Request, advice: str) -> None:
    """C has only the C API, which is for a set of TYPE fs that lies whole in the binary."""
    for keyword in ("SOURCES", "COMPRESS", "LIVE"):
        if keyword in request.given:
            raise UserError(f"{keyword} needs C++", request.given[keyword], advice)
    if request.spec.type != "fs":
        raise UserError(f"TYPE {request.spec.type} needs C++", request.given["TYPE"], advice)


def _split_clauses(words: Sequence[Word]) -> list[_Clause]:
    clauses: list[_Clause] = []
    for word in words:
        takes = KEYWORDS[clauses[-1].keyword].values if clauses else _NONE
        if word.text in KEYWORDS:
            clauses.append(_Clause(word.text, word.place, []))
        elif takes in (_ONE_OR_MORE, _ZERO_OR_MORE) or (takes == _ONE and not clauses[-1].values):
            clauses[-1].values.append(word)
        else:
            raise unknown_keyword(word, KEYWORDS)
    return clauses


def check_for_misspelt_keywords(call: Call, targets: Sequence[str] = ()) -> None:
    """A list takes a misspelt keyword as one more value. `targets` are names that DEPENDS knows."""
    clauses = _split_clauses(call.words)
    has_depends = any(clause.keyword == "DEPENDS" and clause.values for clause in clauses)
    bases = [clause.values[0].text for clause in clauses if clause.keyword == "BASE_DIR"]
    base = bases[0] if bases else ""
    for keyword, _, values in clauses:
        base = values[0].text if keyword == "FROM" else base
        for word in values if KEYWORDS[keyword].values != _ONE else ():
            # The first value of DEPENDS is no keyword, but may be a target that comes later.
            if keyword == "DEPENDS" and word.text in (*targets, values[0].text):
                continue
            directory = os.path.join(call.source_dir, base)
            if looks_like_a_keyword(word.text, directory, KEYWORDS, has_depends or "$<" in base):
                spelt = f"[{word.text[0]}]{word.text[1:]}"
                note = f"for a file of that name that does not exist yet, write {spelt}"
                raise unknown_keyword(word, KEYWORDS, note)
