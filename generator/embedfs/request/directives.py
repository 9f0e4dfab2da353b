"""Turns the directives in sources into sets. docs/directives.md has the rules."""

from __future__ import annotations

import os
import re

from ..base.errors import UserError
from ..base.files import read_text
from ..base.names import OBJECT, SOURCE
from .model import Group, Pattern, SetSpec
from .scanner import MARK, Directive, Scope, Source
from .words import split_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..base.errors import Place
    from .model import Request

_TYPES = {
    "embedfs::fs": "fs",
    "embedfs::bytes": "bytes",
    "std::string_view": "string",
}
_ALLOWED_SPECIFIERS = frozenset({"extern", "const", "constinit", "export"})
_SPECIFIERS = _ALLOWED_SPECIFIERS | {"static", "inline", "constexpr", "thread_local", "volatile"}
_NOT_VARIABLES = frozenset({"namespace", "using", "typedef", "template", "class", "struct", "enum"})
_FORM = "write it as: extern const embedfs::fs name; (or std::string_view, or embedfs::bytes)"

_BLANK = re.compile(r"[\s\0]*")
# The expressions below see no more text than this, with its white space squeezed, so that no
# source can make them slow.
_MAX_DECLARATION = 2000
_MAX_HEAD = 500
_MAX_DEPTH = 256  # as deep as Clang lets braces nest
_DECLARATION = re.compile(rf"([^;{{}}#=\0]{{0,{_MAX_DECLARATION}}})(.?)", re.DOTALL)
_ATTRIBUTE = re.compile(r"\[\[.{0,500}?\]\]|__attribute__ ?\( ?\(.{0,500}?\) ?\)+")
_NAMESPACE = re.compile(r"(\binline )?\bnamespace\b([\w :]*)\Z")
_CLASS = re.compile(r"\b(?:class|struct|union|enum)\b[^()=]*\Z")
_LINKAGE = re.compile(r'extern\s*"(C|C\+\+)"')


def read_sources(
    request: Request, consult: Callable[[str], None]
) -> tuple[list[SetSpec], list[UserError]]:
    """`consult` is told of each source before it is read."""
    specs: dict[str, SetSpec] = {}
    errors: list[UserError] = []
    for path, place in {os.path.normpath(path): place for path, place in request.sources}.items():
        if path.endswith((SOURCE, OBJECT)):  # ours, among a target's
            continue
        consult(path)
        try:
            text = read_text(path, place)
        except UserError as error:
            errors.append(error)
            continue
        for spec in find_sets(path, text, errors):
            spec.groups[0].follows_symlinks = "FOLLOW_SYMLINKS" in request.given
            other = specs.setdefault(spec.qualified_name, spec)
            if other is not spec:
                message = f"{spec.name} already has a directive, at {other.place}"
                errors.append(UserError(message, spec.place))
    _spell_namespaces_alike(list(specs.values()))
    return list(specs.values()), errors


def _spell_namespaces_alike(specs: list[SetSpec]) -> None:
    """An inline namespace may be reopened without the word, but we may come to that place first."""

    def paths(spec: SetSpec) -> list[tuple[str, ...]]:
        names = [name.removeprefix("inline ") for name in spec.namespaces]
        return [tuple(names[: depth + 1]) for depth in range(len(names))]

    inline = {
        path
        for spec in specs
        for path, name in zip(paths(spec), spec.namespaces)
        if name != path[-1]
    }
    for spec in specs:
        spec.namespaces = ["inline " * (path in inline) + path[-1] for path in paths(spec)]


def find_sets(path: str, text: str, errors: list[UserError]) -> list[SetSpec]:
    source = Source(text)
    runs: list[tuple[int, list[tuple[Directive, int, int]]]] = []  # by the declaration's offset
    line, counted = 1, 0
    for directive in source.directives:
        line += text.count("\n", counted, directive.offset)
        counted = directive.offset
        if not runs or runs[-1][0] < directive.offset:
            blank = _BLANK.match(source.code, directive.offset)
            assert blank is not None
            runs.append((blank.end(), []))
        runs[-1][1].append((directive, line, counted - text.rfind("\n", 0, counted)))

    specs = []
    namespaces: dict[int, list[str]] = {}
    for start, run in runs:
        meant = [each for each in run if not each[0].may_be_prose]
        if not meant and not _declares_one_of_ours(source, start):
            continue
        first, line, column = (meant or run)[0]
        place = f"{path}:{line}:{column}"
        try:
            group = Group(os.path.dirname(path))
            for directive, line, column in meant or run:
                group.patterns += _patterns(text, directive, f"{path}:{line}", column)
            spec = SetSpec("", [group], place)
            _check_context(source, first, place)
            spec.namespaces = _namespaces(source, first.scope, place, namespaces)
            _read_declaration(source, start, spec)
            _check_not_in_a_module(source, start, first.scope, place)
            specs.append(spec)
        except UserError as error:
            errors.append(error)
    return specs


def _declares_one_of_ours(source: Source, start: int) -> bool:
    try:
        _read_declaration(source, start, SetSpec("", []))
    except UserError:
        return False
    return True


def _misplaced(place: Place, note: str) -> UserError:
    return UserError("misplaced embedfs:embed directive", place, note)


def _cannot_apply(what: str, place: Place, *notes: str) -> UserError:
    return UserError(f"embedfs:embed cannot apply to {what}", place, *notes)


def _patterns(text: str, directive: Directive, line: str, column: int) -> list[Pattern]:
    place = f"{line}:{column}"
    rest = directive.text.removeprefix(MARK)
    if rest == directive.text or rest[:1].strip():
        note = f"a directive starts with exactly {MARK} and a space"
        if directive.text.startswith(f"// {MARK[2:]}"):
            note += "; clang-format needs CommentPragmas: '^embedfs:' to leave it alone"
        raise _misplaced(place, note)
    if text[directive.offset - column + 1 : directive.offset].strip():
        raise _misplaced(place, "a directive stands on a line of its own, above its variable")
    words = split_line(rest, line, column + len(MARK))
    if not words:
        raise UserError(f"usage: {MARK} pattern...", place)
    for word in words:
        if word.text.startswith(("//", "/*")):
            note = "the rest of a directive's line is patterns, so put a comment on a line above it"
            raise Pattern(*word, False).error("invalid pattern syntax", note)
    return [Pattern(*word, False) for word in words]


def _check_context(source: Source, directive: Directive, place: str) -> None:
    if not source.includes_header:
        raise UserError("embedfs:embed requires #include <embedfs/embed.hpp>", place)
    if directive.is_conditional:
        note = (
            "the build cannot tell which branch is compiled, and will not embed a file on a guess; "
            "move it to a source that the build adds under the same condition"
        )
        raise _cannot_apply("var under #if", place, note)
    if directive.in_macro_namespace:
        raise _cannot_apply("var in a namespace that a macro opens", place, "spell it out")
    if not source.braces_match and source.first_brace < directive.offset:
        note = "macros or #if leave its braces unmatched; move the directive above them all"
        raise UserError("cannot tell which namespace this directive is in", place, note)


def _namespaces(
    source: Source, scope: Scope | None, place: str, known: dict[int, list[str]]
) -> list[str]:
    """`known` remembers what each brace opened."""
    names: list[str] = []
    while scope is not None:
        if scope.depth > _MAX_DEPTH:
            raise _cannot_apply(f"var more than {_MAX_DEPTH} braces deep", place)
        if scope.brace not in known:
            known[scope.brace] = _opened_by(source, scope, place)
        names[:0] = known[scope.brace]
        scope = scope.outer
    return names


def _head_start(source: Source, scope: Scope) -> int:
    """Where the statement that opens a scope begins."""
    return max(scope.start, source.code.rfind(";", scope.start, scope.brace) + 1)


def _opened_by(source: Source, scope: Scope, place: str) -> list[str]:
    start = _head_start(source, scope)
    head = _without_attributes(" ".join(source.code[start : scope.brace].split())[-_MAX_HEAD:])
    namespace = _NAMESPACE.search(head)
    if namespace is None:
        if head.rstrip().endswith("extern"):
            _check_linkage(source, start + source.code[start : scope.brace].rindex("extern"), place)
            return []
        if _CLASS.search(head):
            raise _cannot_apply("class member", place, "declare the variable at namespace scope")
        raise _cannot_apply("var inside func", place)

    parts = [" ".join(part.split()) for part in namespace[2].split("::")]
    if parts == [""]:
        raise _cannot_apply("var in an unnamed namespace", place, "name the namespace")
    for name in (part.removeprefix("inline ") for part in parts):
        if not name.isidentifier() or name in source.macros or "NAMESPACE" in name:
            raise _cannot_apply("var in a namespace that a macro names", place, "spell it out")
    if scope.is_conditional:
        raise _cannot_apply("var in a namespace opened under #if", place)
    return ["inline " + parts[0], *parts[1:]] if namespace[1] else parts


def _check_not_in_a_module(source: Source, start: int, scope: Scope | None, place: str) -> None:
    """A variable that belongs to a named module has a symbol that only that module can define."""
    if source.module_start > start:
        return
    heads = [(start, source.code.find(";", start))]
    while scope is not None:
        heads.append((_head_start(source, scope), scope.brace))
        scope = scope.outer
    externs = (source.code.find("extern", begin, end) for begin, end in heads)
    if not any(at >= 0 and _LINKAGE.match(source.text, at) for at in externs):
        note = 'our generated source defines it outside the module, so declare it extern "C++"'
        raise _cannot_apply("var that belongs to a C++20 module", place, note)


def _without_attributes(code: str) -> str:
    return " ".join(_ATTRIBUTE.sub(" ", " ".join(code.split())).split())


def _check_linkage(source: Source, offset: int, place: Place) -> None:
    linkage = _LINKAGE.match(source.text, offset)
    if linkage and linkage[1] == "C":
        raise _cannot_apply('extern "C" var', place, "C_API gives C code a way to read a set")


def _read_declaration(source: Source, start: int, spec: SetSpec) -> None:
    place = spec.place
    declaration = _DECLARATION.match(source.code, start)
    assert declaration is not None
    text = re.sub(r" ?:: ?", "::", _without_attributes(declaration[1]))
    text = re.sub(r"\b(extern|const)::", r"\1 ::", text)
    ending = declaration[2]
    words = text.split()
    if len(words) < 2 or "(" in text or ending not in (";", "=", "{") or words[0] in _NOT_VARIABLES:
        raise _misplaced(place, "the next thing after a directive must be its variable")
    if "," in re.sub(r"<.*>", "", text):
        raise _cannot_apply("multiple vars", place)

    specifiers = _SPECIFIERS.intersection(words)
    rest = " ".join(word for word in words if word not in specifiers)
    parts = re.fullmatch(r"(.*?) ?(?<![\w:])([\w:]+) ?((?:\[.*\])?)", rest)
    if parts is None or not parts[1]:
        raise _misplaced(place, _FORM)
    written = parts[1] + parts[3]
    if written.removeprefix("::") not in _TYPES:
        raise _cannot_apply(f"var of type {written}", place, _FORM)
    if ending != ";":
        raise _cannot_apply("var with initializer", place, _FORM)
    for specifier in sorted(specifiers - _ALLOWED_SPECIFIERS):
        raise _cannot_apply(f"{specifier} var", place, _FORM)
    if "extern" not in specifiers or not parts[2].isidentifier():
        raise _cannot_apply("var that is not a plain extern declaration", place, _FORM)
    _check_linkage(source, start + declaration[1].index("extern"), place)
    spec.name = parts[2]
    spec.type = _TYPES[written.removeprefix("::")]
    spec.is_const = "const" in specifiers
