"""A user's mistake, and how it is printed."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Union

    # "file:line:col", or the number of one of the request's words, or None for the call itself.
    Place = Union[str, int, None]


class Fault(Exception):
    def __init__(self, message: str, place: Place = None, *notes: str) -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.notes = notes


class Faults(Exception):
    """Several faults, so that one build shows them all."""

    def __init__(self, faults: list[Fault]) -> None:
        super().__init__(faults)
        self.faults = faults


def from_os_error(action: str, path: str, error: OSError, place: Place = None) -> Fault:
    return Fault(f"cannot {action} {path}: {error.strerror}", place)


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


def say(place: str, kind: str, text: str) -> None:
    print(printable(f"{place}: {kind}: {text}"), file=sys.stderr)


def report(faults: list[Fault], locate: Callable[[Place], list[str]]) -> None:
    for fault in faults:
        place, *others = locate(fault.place)
        say(place, "error", fault.message)
        for note in fault.notes:
            say(place, "note", note)
        for other in others:
            say(other, "note", "or it is in this call, which variables make look the same")
