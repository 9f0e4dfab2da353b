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
_GUARD = re.compile(r"\s*#\s*if(?:ndef\s+|\s*!\s*defined[\s(]+)(\w+)[\s)]*#\s*define\s+\1\b")
_LOOKALIKE = re.compile(r"//[/!]?\s*(\w{2,12})(\s*:+\s*|[ _.-])(\w{2,12})")
_NAMESPACE_MACRO = re.compile(r"(BEGIN|OPEN|START)|END|CLOSE")

# What is known of the branch of an #if that the text is in.
_TAKEN, _UNSURE, _SKIPPED = range(3)


class Scope(NamedTuple):
    """An open brace. What came before it lies between `start` and `brace`."""

    outer: Optional[Scope]  # noqa: UP045
    start: int
    brace: int
    is_conditional: bool


class Directive(NamedTuple):
    offset: int
    text: str
    scope: Optional[Scope]  # noqa: UP045
    is_conditional: bool
    in_macro_namespace: bool


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.includes_header = False
        self._comments: dict[int, str] = {}
        # The same length as the text, with comments and literals turned to spaces.
        self.code = _NOT_CODE.sub(self._blank, text.replace(_DIRECTIVE, " "))
        self.directives = list(self._scan())

    def _blank(self, match: re.Match[str]) -> str:
        text = match[0]
        if text.startswith("//") and _resembles_directive(text):
            self._comments[match.start()] = text.partition("\n")[0]
            return _DIRECTIVE.ljust(len(text))
        return " " * len(text)

    def _scan(self) -> Iterator[Directive]:
        scope: Scope | None = None
        statement = 0
        # For each open #if: the state and scope outside it, and the state of its later branches.
        conditions: list[tuple[int, Scope | None, int]] = []
        state = _TAKEN
        macro_namespaces = 0
        guard = _GUARD.match(self.code)
        for match in _EVENT.finditer(self.code):
            event, offset = match[0][0], match.start()
            if event == "#":
                word, rest = match[1], match[2].strip()
                if word in ("if", "ifdef", "ifndef"):
                    first, later = {"0": (_SKIPPED, _TAKEN), "1": (_TAKEN, _SKIPPED)}.get(
                        "1" if guard and offset < guard.end() else rest, (_UNSURE, _UNSURE)
                    )
                    conditions.append((state, scope, later))
                    state = max(state, first)
                elif word.startswith("el") and conditions:
                    outer, opening_scope, later = conditions[-1]
                    later = later if word == "else" else max(later, _UNSURE)
                    conditions[-1] = outer, opening_scope, later
                    state = max(outer, later)
                    # Each branch may open the same brace, as in two heads for one function.
                    scope = scope if state == _SKIPPED else opening_scope
                elif word == "endif" and conditions:
                    state = conditions.pop()[0]
                elif state != _SKIPPED and _INCLUDE.match(self.text, offset):
                    self.includes_header = True
                statement = match.end()
                if _DIRECTIVE not in rest:
                    continue
                event, offset = _DIRECTIVE, self.code.index(_DIRECTIVE, offset)
            if state == _SKIPPED:
                continue
            if event == "{":
                scope = Scope(scope, statement, offset, state == _UNSURE)
                statement = offset + 1
            elif event == "}":
                scope, statement = scope and scope.outer, offset + 1
            elif event == _DIRECTIVE:
                text = self._comments[offset]
                yield Directive(offset, text, scope, state == _UNSURE, macro_namespaces > 0)
            else:
                before = re.split(r"\W", self.code[max(offset - 40, 0) : offset])[-1]
                if macro := _NAMESPACE_MACRO.search(before + match[0]):
                    macro_namespaces += 1 if macro[1] else -1


def _resembles_directive(comment: str) -> bool:
    """Go ignores a mistyped directive, which here would end in an undefined symbol."""
    if comment.startswith("//embedfs:") and not comment.startswith(("//embedfs::", "//embedfs: ")):
        return True
    words = _LOOKALIKE.match(comment)
    if words is None:
        return False
    first, separator, second = (part.lower() for part in words.groups())
    if first in ("go", "embedfs") and second == "embed":
        return ":" in separator or first == "embedfs"
    if ":" not in separator or "embed" not in (first + second):
        return False
    written = f"{first}:{second}"
    return len(second) <= 6 and difflib.SequenceMatcher(None, written, MARK[2:]).ratio() > 0.85
