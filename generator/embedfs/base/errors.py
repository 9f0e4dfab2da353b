"""A user's mistake, and how it is printed."""

from __future__ import annotations

import sys

from .record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    # "file:line:col"; or the number of one of the request's words, which the host turns into such
    # a place when it has to; or None for the call as a whole.
    Place = Union[str, int, None]

DEPENDS_ADVICE = "if the build makes it, say so with DEPENDS (depends: in Meson)"


class UserError(Exception):
    """Stops the run. Each note is printed on a line of its own, and usually gives the fix."""

    def __init__(self, message: str, place: Place = None, *notes: str) -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.notes = notes
        self.other_places: list[str] = []  # calls that cannot be told from the one at `place`


class UserErrors(Exception):
    """Several errors, so that one build shows them all."""

    def __init__(self, errors: list[UserError]) -> None:
        super().__init__(errors)
        self.errors = errors


class Note(Record):
    """Something that the user may not expect, but that does not stop the build."""

    place: Place
    text: str


def from_os_error(action: str, path: str, error: OSError, place: Place = None) -> UserError:
    return UserError(f"cannot {action} {path}: {error.strerror}", place)


def printable(text: str) -> str:
    """Spells out what a terminal would obey or could not show."""
    if text.isprintable():
        return text
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    point = ord(character)
    if 0xDC80 <= point <= 0xDCFF:  # a byte that was not UTF-8
        return f"\\x{point - 0xDC00:02x}"
    control = point < 0x20 or 0x7F <= point < 0xA0
    return f"\\x{point:02x}" if control and character not in "\t\n" else character


def say(place: Place, kind: str, text: str) -> None:
    where = place if isinstance(place, str) else "embedfs"
    print(printable(f"{where}: {kind}: {text}"), file=sys.stderr)


def report(error: UserError) -> None:
    say(error.place, "error", error.message)
    for note in error.notes:
        say(error.place, "note", note)
    for other in error.other_places:
        say(other, "note", "or it is in this call, which variables make look the same")
