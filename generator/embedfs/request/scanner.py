"""Finds the directives in C++ text and the scope of each, in linear time, with no preprocessor."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple, Optional

MARK = "//embedfs:embed"

# A backslash after a byte that is not ASCII is the second half of a GBK or Shift JIS character, so
# it does not continue a comment. Each branch starts with a fixed character, which keeps this fast.
_NOT_CODE = re.compile(
    r"""
      //[^\n]*(?:(?<=[\x00-\x7f]\\)\n[^\n]*)*
    | /\*.*?(?:\*/|\Z)
    | "(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))([^\s()\\]{0,16})\(.*?(?:\)\1"|\Z)
    | "[^"\\\n]*(?:\\.[^"\\\n]*)*"?
    | '(?:(?<![0-9A-Fa-f]')|(?<=\bu8')|(?<=\bcase'))[^'\\\n]*(?:\\.[^'\\\n]*)*'?
    """,
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = "\0"  # stands for one in the blanked text
_EVENT = re.compile(r"[{}\0]|\#[ \t]*(\w*)((?:[^\n]*\\\n)*[^\n]*)|NAMESPACE\w*")
_INCLUDE = re.compile(r"""#\s*include\s*[<"]embedfs/embed\.hpp[>"]""")
_PREAMBLE_LINE = re.compile(r"\s*#[ \t]*(?:pragma|include)\b.*")
_GUARD = re.compile(
    r"\s*(#)\s*if(?:ndef\s+|\s*!\s*defined[\s(]+)(\w+)\b[\s)]*#\s*define\s+\2[ \t1]*\n"
)
_MODULE = re.compile(r"^[ \t]*(?:export[ \t]+)?module[ \t]+\w[\w.: \t]*[;\[]", re.MULTILINE)
_TOKEN = re.compile(r"\w+|\S")
_LOOKALIKE = re.compile(r"//[/!#]?\s*(\w{2,12})(\s*:+\s*|[ _.-])(\w{2,12})")
_MENTION = re.compile(r"//[/!#]?\s*(?:go:)?embed(?!ded|ding|s\b|fs::)")

# What is known of the branch of an #if that the text is in.
_TAKEN, _UNSURE, _SKIPPED = range(3)


class Scope(NamedTuple):
    """An open brace. What came before it lies between `start` and `brace`."""

    outer: Optional[Scope]  # noqa: UP045
    start: int
    brace: int
    depth: int
    is_conditional: bool


class Directive(NamedTuple):
    """A comment that is, or is nearly, a directive."""

    offset: int
    text: str
    scope: Optional[Scope]  # noqa: UP045
    is_conditional: bool
    in_macro_namespace: bool
    may_be_prose: bool  # a mistyped directive only if it stands alone above a fitting variable


class Source:
    """One source, scanned."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.includes_header = False
        self.macros: set[str] = set()
        self.braces_match = True
        self._comments: dict[int, tuple[str, bool]] = {}
        # The same length as the text, with comments and literals turned to spaces.
        self.code = _NOT_CODE.sub(self._blank, text.replace(_DIRECTIVE, " "))
        self.first_brace = len(text)
        # Only `module;` lets code come before it. Otherwise a later `module m;` is a variable.
        has_fragment = self.code.lstrip().startswith("module;")
        module = _MODULE.search(self.code if has_fragment else self.code.partition("{")[0])
        self.module_start = module.start() if module else len(text)
        self.directives = list(self._scan())

    def _blank(self, match: re.Match[str]) -> str:
        text = match[0]
        if text.startswith("//") and "emb" in text.lower():
            is_meant = _resembles_directive(text)
            if is_meant or _MENTION.match(text):
                self._comments[match.start()] = text.partition("\n")[0], not is_meant
                return _DIRECTIVE.ljust(len(text))
        return " " * len(text)

    def _scan(self) -> Iterator[Directive]:
        scope: Scope | None = None
        statement = 0
        conditions = _Conditions()
        macro_namespaces = 0
        guard = _include_guard(self.code)
        for match in _EVENT.finditer(self.code):
            event, offset = match[0][0], match.start()
            if event == "#":
                word, rest = match[1], match[2].strip()
                scope = conditions.step(word, rest, scope, guard == offset)
                if word == "define":
                    self.macros.update(rest.split()[:1])
                elif conditions.state != _SKIPPED and _INCLUDE.match(self.text, offset):
                    self.includes_header = True
                statement = match.end()
                if _DIRECTIVE not in rest:
                    continue
                event, offset = _DIRECTIVE, self.code.index(_DIRECTIVE, offset)
            if conditions.state == _SKIPPED:
                continue
            is_unsure = conditions.state == _UNSURE
            if event in "{}":
                self.first_brace = min(self.first_brace, offset)
            if event == "{":
                depth = scope.depth + 1 if scope else 1
                scope, statement = Scope(scope, statement, offset, depth, is_unsure), offset + 1
            elif event == "}":
                self.braces_match &= scope is not None or is_unsure
                scope, statement = scope and scope.outer, offset + 1
            elif event == _DIRECTIVE:
                text, may_be_prose = self._comments[offset]
                yield Directive(offset, text, scope, is_unsure, macro_namespaces > 0, may_be_prose)
            else:
                macro_namespaces += _namespaces_opened(self.code, match)
        self.braces_match &= scope is None


def _include_guard(code: str) -> int | None:
    """The offset of the #ifndef that guards the whole text, if there is one."""
    position = 0
    while line := _PREAMBLE_LINE.match(code, position):
        position = line.end()
    guard = _GUARD.match(code, position) if code.rstrip().endswith("endif") else None
    return guard.start(1) if guard else None


class _Conditions:
    """Follows #if and its branches. Of their braces, those of the first live branch count."""

    def __init__(self) -> None:
        self.state = _TAKEN
        # For each open #if: the state outside it, that of its later branches, and the scope at its
        # start followed by the scope at the end of each live branch so far.
        self._open: list[tuple[int, int, list[Scope | None]]] = []

    def step(self, word: str, rest: str, scope: Scope | None, is_guard: bool) -> Scope | None:
        """Takes a preprocessor line, and gives the scope after it."""
        if word in ("if", "ifdef", "ifndef"):
            known = {"0": (_SKIPPED, _TAKEN), "1": (_TAKEN, _SKIPPED)}
            first, later = known.get(rest, (_TAKEN if is_guard else _UNSURE, _UNSURE))
            self._open.append((self.state, later, [scope]))
            self.state = max(self.state, first)
        elif self._open and word in ("elif", "elifdef", "elifndef", "else", "endif"):
            outer, later, scopes = self._open.pop()
            if self.state != _SKIPPED:
                scopes.append(scope)
            if word == "endif":
                self.state = outer
                return scopes[:2][-1]
            later = later if word == "else" else max(later, _UNSURE)
            self._open.append((outer, later, scopes))
            self.state = max(outer, later)
            return scopes[0]
        return scope


def _namespaces_opened(code: str, match: re.Match[str]) -> int:
    """1 for a macro such as QT_BEGIN_NAMESPACE that starts a statement, and -1 for its partner."""
    line = code[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
    *before, name = _TOKEN.findall(line + match[0])
    if before and before[-1] not in "};" and "NAMESPACE" not in before[-1]:
        return 0
    words = set(name.split("_")) if name.isidentifier() else set()
    return bool(words & {"BEGIN", "OPEN", "START"}) - bool(words & {"END", "CLOSE"})


def _resembles_directive(comment: str) -> bool:
    """Go ignores a mistyped directive, which here would end in an undefined symbol."""
    if comment.startswith("//embedfs:") and not comment.startswith(("//embedfs::", "//embedfs: ")):
        return True
    words = _LOOKALIKE.match(comment)
    if words is None:
        return False
    first, separator, second = (part.lower() for part in words.groups())
    if first == "embedfs" and second == "embed":
        return True
    if ":" not in separator or "embed" not in (first + second):
        return False
    written = f"{first}:{second}"
    return len(second) <= 6 and difflib.SequenceMatcher(None, written, MARK[2:]).ratio() > 0.85
