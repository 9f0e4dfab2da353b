"""The rules that go by what a file holds. They are applied again whenever a file changes."""

from __future__ import annotations

import os

from ..base.errors import UserError, UserErrors
from ..base.files import unreadable
from ..base.names import DEPFILE_BANNER
from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator

    from ..base.errors import Place
    from .selection import Selection

_HEAD = 256
_MAX_PEM = 1 << 20
_MAX_PATH = 1000
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
_MAX_LFS_POINTER = 1024  # by its specification
# ELF, PE, archives, Mach-O, WebAssembly, and COFF objects for x86-64, x86 and ARM64.
_BINARIES = (
    *(
        b"\x7fELF",
        b"MZ",
        b"!<arch>\n",
        b"\xcf\xfa\xed\xfe",
        b"\xce\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
    ),
    *(b"\0asm", b"\x64\x86", b"\x4c\x01", b"\x64\xaa"),
)
_WEB_SUFFIXES = (".html", ".htm", ".xhtml", ".js", ".mjs", ".cjs", ".css")
_MAX_ERRORS = 20


class InspectionRules(Record):
    """How the rules apply to one set. It is kept, since an edit makes no new search."""

    spelt_out: set[str]  # the real paths of files that a pattern names with no wildcard
    by_file: set[str]  # and of those that FILE names
    # For each name that the `_` rule left out: one such entry's path, the pattern and its place.
    underscored: dict[str, tuple[str, str, Place]]
    pages: set[str]  # the real paths of HTML, JavaScript and CSS files, if there is such a name
    embedded_tails: set[str]  # embedded paths that pass through such a name, from that name on


def inspection_rules(selection: Selection) -> InspectionRules:
    from .rules import HIDDEN
    from .selection import BY_FILE, SPELT_OUT

    def named(how: int) -> set[str]:
        return {
            real for each in selection.matches if each.how == how for real in each.files.values()
        }

    underscored = {
        name: (path, pattern.text, pattern.place)
        for path, (reason, pattern, _) in reversed(selection.left_out.items())
        if reason == HIDDEN and (name := path.rpartition("/")[2]).startswith("_")
    }
    sources = selection.sources.items() if underscored else ()
    pages = {real for path, real in sources if path.lower().endswith(_WEB_SUFFIXES)}
    paths = [*selection.sources, *selection.directories] if underscored else []
    tails = {tail for path in paths for _, tail in _tails(path.split("/"), underscored)}
    return InspectionRules(named(SPELT_OUT), named(BY_FILE), underscored, pages, tails)


def _tails(names: list[str], wanted: Container[str]) -> list[tuple[str, str]]:
    """Each wanted name in a path, with the path from there on."""
    return [(name, "/".join(names[at:])) for at, name in enumerate(names) if name in wanted]


def inspect(
    paths: Iterable[str],
    rules: InspectionRules,
    is_earlier_build: Callable[[str], bool],
    place_of: Callable[[str], Place],
) -> set[str]:
    """Raises UserErrors for files that must not go in. Gives those that an earlier build made."""
    errors = []
    earlier_builds = set()
    for path in paths:
        is_named = path in rules.spelt_out or path in rules.by_file
        head = _read(path, _HEAD)
        if not is_named and (
            head.startswith(DEPFILE_BANNER.encode())
            or (head.startswith(_BINARIES) and is_earlier_build(path))
        ):
            earlier_builds.add(path)
        elif not is_named and _is_private_key(path, head):
            note = (
                "leave it out with EXCLUDE; or, to ship it, name it in a pattern with no wildcard"
            )
            errors.append(UserError(f"{path} holds a private key", place_of(path), note))
        elif path not in rules.by_file and _is_lfs_pointer(path, head):
            note = "fetch the file itself with git lfs pull; or embed the pointer with FILE ... AS"
            errors.append(UserError(f"{path} is a Git LFS pointer", place_of(path), note))
        elif path in rules.pages and (error := _broken_reference(path, rules)):
            errors.append(error)
        if len(errors) == _MAX_ERRORS:
            break
    if errors:
        raise UserErrors(errors)
    return earlier_builds


def _read(path: str, size: int) -> bytes:
    """The start of a file. This runs for every file of a first build, so it uses no buffer."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            return os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise unreadable(path, error) from None


def _is_private_key(path: str, head: bytes) -> bool:
    """In a PEM file the key may follow another block, such as its parameters or a certificate."""
    if not head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"-----BEGIN "):
        return False
    labels = (block.partition(b"-----")[0] for block in _read(path, _MAX_PEM).split(b"-----BEGIN "))
    return any(label.endswith((b"PRIVATE KEY", b"PRIVATE KEY BLOCK")) for label in labels)


def _is_lfs_pointer(path: str, head: bytes) -> bool:
    is_shaped_so = head.startswith(_LFS_POINTER) and b"\noid " in head
    return is_shaped_so and os.path.getsize(path) < _MAX_LFS_POINTER


def _broken_reference(page: str, rules: InspectionRules) -> UserError | None:
    """A bundler's page is blank without its `_next/` or `_app/`, so that is more than a note."""
    try:
        with open(page, "rb") as file:
            text = file.read()
    except OSError as error:
        raise unreadable(page, error) from None
    if not any(os.fsencode(name) in text for name in rules.underscored):
        return None
    for names in _paths_in(os.fsdecode(text)):
        for name, tail in _tails(names, rules.underscored):
            # A bare word such as "_headers" is far more often a key than a path.
            if (len(names) > 1 or "." in name) and tail.rstrip("/") not in rules.embedded_tails:
                path, pattern, place = rules.underscored[name]
                problem = f"pattern {pattern}: left out {path}, but {page} refers to it"
                note = (
                    f"names that start with _ need all:{pattern}; if it is not wanted, EXCLUDE it"
                )
                return UserError(problem, place, note)
    return None


def _paths_in(text: str) -> Iterator[list[str]]:
    """The names in each stretch of text that could be a path, after a quote, `url(` or `${...}`."""
    import re

    start = r"""["'`]|url\(\s{0,99}|\}(?=/[^/*])"""
    stretch = rf"""[\w./\\$@~][^"'`()<>{{}};|*!^+=\n]{{0,{_MAX_PATH}}}"""
    for found in re.findall(f"(?i)(?:{start})({stretch})", text):
        for item in re.split(r" \d[\d.]{0,9}[wx](?:,|$)", found):  # a srcset lists several
            yield re.split(r"\\?/", re.split("[?#]", item.strip())[0])
