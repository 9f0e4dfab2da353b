"""Turns the directives in sources into variables to define. docs/directives.md has the rules."""

from __future__ import annotations

import os
import re

from .faults import Fault, from_os_error
from .patterns import Pattern
from .request import Group, Variable
from .scanner import MARK, Directive, Scope, Source
from .words import refuse_wide_text, split_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .faults import Place
    from .watch import Watcher

_TYPES = {
    "embedfs::fs": "fs",
    "embedfs::bytes": "bytes",
    "std::string_view": "string",
}
_SPECIFIERS = frozenset(
    {"extern", "const", "constinit", "static", "inline", "constexpr", "thread_local", "volatile"}
)
_NOT_VARIABLES = frozenset({"namespace", "using", "typedef", "template", "class", "struct", "enum"})
_FORM = "write it as: extern const embedfs::fs name; (or std::string_view, or embedfs::bytes)"

_BLANK = re.compile(r"[\s\0]*")
_DECLARATION = re.compile(r"([^;{}#=\0]{0,2000})(.?)", re.DOTALL)
_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|__attribute__\s*\(\(.*?\)\)+", re.DOTALL)
_NAMESPACE = re.compile(r"(\binline\s+)?\bnamespace\b([\w\s:]*)\Z")
_CLASS = re.compile(r"\b(?:class|struct|union|enum)\b[^()=]*\Z")
_LINKAGE = re.compile(r'extern\s*"(C|C\+\+)"')


def read_sources(
    sources: list[tuple[str, Place]], watcher: Watcher
) -> tuple[list[Variable], list[Fault]]:
    variables: dict[str, Variable] = {}
    faults: list[Fault] = []
    for path, place in {os.path.normpath(path): place for path, place in sources}.items():
        if path.endswith((".embed.cpp", ".embed.o")):  # ours, among a target's
            continue
        real = watcher.follow(path)
        watcher.watch(real)
        try:
            with open(real, encoding="utf-8", errors="surrogateescape") as file:
                text = file.read().removeprefix("\ufeff")
        except OSError as error:
            faults.append(from_os_error("read", path, error, place))
            continue
        refuse_wide_text(text, path)
        for variable in read_text(path, text, faults):
            other = variables.setdefault(variable.label, variable)
            if other is not variable:
                message = f"{variable.name} already has a directive, at {other.place}"
                faults.append(Fault(message, variable.place))
    _spell_namespaces_alike(list(variables.values()))
    return list(variables.values()), faults


def _spell_namespaces_alike(variables: list[Variable]) -> None:
    """An inline namespace may be reopened without the word, but we may come to that place first."""

    def paths(variable: Variable) -> list[tuple[str, ...]]:
        names = [name.removeprefix("inline ") for name in variable.namespaces]
        return [tuple(names[: depth + 1]) for depth in range(len(names))]

    inline = {
        path
        for variable in variables
        for path, name in zip(paths(variable), variable.namespaces)
        if name != path[-1]
    }
    for variable in variables:
        variable.namespaces = ["inline " * (path in inline) + path[-1] for path in paths(variable)]


def read_text(path: str, text: str, faults: list[Fault]) -> list[Variable]:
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

    variables = []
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
            variable = Variable("", [group])
            variable.place = place
            _check_context(source, first, place)
            variable.namespaces = _namespaces(source, first.scope, place, namespaces)
            _read_declaration(source, start, variable)
            variables.append(variable)
        except Fault as fault:
            faults.append(fault)
    return variables


def _declares_one_of_ours(source: Source, start: int) -> bool:
    try:
        _read_declaration(source, start, Variable("", []))
    except Fault:
        return False
    return True


def _misplaced(place: Place, note: str) -> Fault:
    return Fault("misplaced embedfs:embed directive", place, note)


def _cannot_apply(what: str, place: Place, *notes: str) -> Fault:
    return Fault(f"embedfs:embed cannot apply to {what}", place, *notes)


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
        raise Fault(f"usage: {MARK} pattern...", place)
    return [Pattern(word, where) for word, where in words]


def _check_context(source: Source, directive: Directive, place: str) -> None:
    if not source.includes_header:
        raise Fault("embedfs:embed requires #include <embedfs/embed.hpp>", place)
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
        raise Fault("cannot tell which namespace this directive is in", place, note)


def _namespaces(
    source: Source, scope: Scope | None, place: str, known: dict[int, list[str]]
) -> list[str]:
    """`known` remembers what each brace opened."""
    names: list[str] = []
    while scope is not None:
        if scope.brace not in known:
            known[scope.brace] = _opened_by(source, scope, place)
        names[:0] = known[scope.brace]
        scope = scope.outer
    return names


def _opened_by(source: Source, scope: Scope, place: str) -> list[str]:
    start = max(scope.start, source.code.rfind(";", scope.start, scope.brace) + 1)
    head = _ATTRIBUTE.sub(" ", source.code[start : scope.brace])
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


def _check_linkage(source: Source, offset: int, place: Place) -> None:
    linkage = _LINKAGE.match(source.text, offset)
    if linkage and linkage[1] == "C":
        raise _cannot_apply('extern "C" var', place, "C_API gives C code a way to read a set")


def _read_declaration(source: Source, start: int, variable: Variable) -> None:
    place = variable.place
    declaration = _DECLARATION.match(source.code, start)
    assert declaration is not None
    text = re.sub(r"\s*::\s*", "::", _ATTRIBUTE.sub(" ", declaration[1]))
    text = re.sub(r"\b(extern|const)::", r"\1 ::", text)
    ending = declaration[2]
    words = text.split()
    if len(words) < 2 or "(" in text or ending not in (";", "=", "{") or words[0] in _NOT_VARIABLES:
        raise _misplaced(place, "the next thing after a directive must be its variable")
    if "," in re.sub(r"<.*>", "", text):
        raise _cannot_apply("multiple vars", place)

    specifiers = _SPECIFIERS.intersection(words)
    rest = " ".join(word for word in words if word not in specifiers)
    parts = re.fullmatch(r"(.*?)\s*(?<![\w:])([\w:]+)\s*((?:\[.*\])?)", rest)
    if parts is None or not parts[1]:
        raise _misplaced(place, _FORM)
    written = parts[1] + parts[3]
    if written.removeprefix("::") not in _TYPES:
        raise _cannot_apply(f"var of type {written}", place, _FORM)
    if ending != ";":
        raise _cannot_apply("var with initializer", place, _FORM)
    for specifier in sorted(specifiers - {"extern", "const", "constinit"}):
        raise _cannot_apply(f"{specifier} var", place, _FORM)
    if "extern" not in specifiers or not parts[2].isidentifier():
        raise _cannot_apply("var that is not a plain extern declaration", place, _FORM)
    _check_linkage(source, start + declaration[1].index("extern"), place)
    variable.name = parts[2]
    variable.type = _TYPES[written.removeprefix("::")]
    variable.is_const = "const" in specifiers
