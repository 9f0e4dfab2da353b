"""The rules that go by what a file holds. They are applied again whenever a file changes."""

from __future__ import annotations

import os

from ..base.errors import UserError, UserErrors
from ..base.files import unreadable
from ..base.names import DEPFILE_BANNER
from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..base.errors import Place
    from .selection import Selection

_HEAD = 256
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


class Scrutiny(Record):
    """What the rules need to know of one set's search, which an edit does not make again."""

    spelt_out: set[str]  # the real paths of files that a pattern names with no wildcard
    by_file: set[str]  # and of those that FILE names
    # For each name that the `_` rule left out: one such entry's path, the pattern and its place.
    underscored: dict[str, tuple[str, str, Place]]
    pages: set[str]  # the real paths of HTML, JavaScript and CSS files, if there is such a name


def scrutiny_of(selection: Selection) -> Scrutiny:
    from .rules import HIDDEN
    from .selection import BY_FILE, SPELT_OUT

    def named(how: int) -> set[str]:
        return {
            real for each in selection.matches if each.how == how for real in each.files.values()
        }

    underscored = {
        name: (path, pattern.text, pattern.place)
        for path, (reason, pattern) in reversed(selection.left_out.items())
        if reason == HIDDEN and (name := path.rpartition("/")[2]).startswith("_")
    }
    sources = selection.sources.items() if underscored else ()
    pages = {real for path, real in sources if path.lower().endswith(_WEB_SUFFIXES)}
    return Scrutiny(named(SPELT_OUT), named(BY_FILE), underscored, pages)


def inspect(
    paths: Iterable[str], scrutiny: Scrutiny, is_our_program: Callable[[str], bool]
) -> set[str]:
    """Raises UserErrors for files that must not go in. Gives those that the build itself made."""
    errors = []
    outputs = set()
    for path in paths:
        is_named = path in scrutiny.spelt_out or path in scrutiny.by_file
        head = _head_of(path)
        if not is_named and (
            head.startswith(DEPFILE_BANNER.encode())
            or (head.startswith(_BINARIES) and is_our_program(path))
        ):
            outputs.add(path)
        elif not is_named and _is_private_key(head):
            note = (
                "leave it out with EXCLUDE; or, to ship it, name it in a pattern with no wildcard"
            )
            errors.append(UserError(f"{path} holds a private key", None, note))
        elif path not in scrutiny.by_file and _is_lfs_pointer(path, head):
            note = "fetch the file itself with git lfs pull; or embed the pointer with FILE ... AS"
            errors.append(UserError(f"{path} is a Git LFS pointer", None, note))
        elif path in scrutiny.pages and (error := _broken_reference(path, scrutiny)):
            errors.append(error)
        if len(errors) == _MAX_ERRORS:
            break
    if errors:
        raise UserErrors(errors)
    return outputs


def _head_of(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            return os.read(descriptor, _HEAD)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise unreadable(path, error) from None


def _is_private_key(head: bytes) -> bool:
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not text.startswith(b"-----BEGIN "):
        return False
    label = text.removeprefix(b"-----BEGIN ").partition(b"-----")[0]
    return label.endswith((b"PRIVATE KEY", b"PRIVATE KEY BLOCK"))


def _is_lfs_pointer(path: str, head: bytes) -> bool:
    is_shaped_so = head.startswith(_LFS_POINTER) and b"\noid " in head
    return is_shaped_so and os.path.getsize(path) < _MAX_LFS_POINTER


def _broken_reference(page: str, scrutiny: Scrutiny) -> UserError | None:
    """A bundler's page is blank without its `_next/` or `_app/`, so that is more than a note."""
    try:
        with open(page, "rb") as file:
            text = file.read()
    except OSError as error:
        raise unreadable(page, error) from None
    if not any(os.fsencode(name) in text for name in scrutiny.underscored):
        return None
    import re

    for found in re.finditer(rb"""(?:["'`]|url\(\s*)([^\s"'`()<>;|*!^]+)""", text):
        names = re.split(r"\\?/", re.split("[?#]", os.fsdecode(found[1]))[0])
        for name in names:
            # A bare word such as "_headers" is far more often a key than a path.
            if name in scrutiny.underscored and (len(names) > 1 or "." in name):
                path, pattern, place = scrutiny.underscored[name]
                problem = f"pattern {pattern}: left out {path}, but {page} refers to it"
                note = (
                    f"names that start with _ need all:{pattern}; if it is not wanted, EXCLUDE it"
                )
                return UserError(problem, place, note)
    return None
