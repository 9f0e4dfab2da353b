"""Object files that carry images. Each writer reserves room for its header, lets the images be
written after it, and then adds its tables."""

from __future__ import annotations

_COFF_MACHINES = {
    0x14C: "x86",
    0x8664: "x86-64",
    0x1C4: "ARMv7",
    0xAA64: "ARM64",
    0xA641: "ARM64EC",
}
_MACH_O_MAGICS = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def coff_machine(probe: bytes) -> int:
    # /bigobj and /GL objects start with an "anonymous" header, which has the machine further on.
    at = 6 if probe.startswith(b"\0\0\xff\xff") else 0
    return int.from_bytes(probe[at : at + 2], "little")


def format_of(probe: bytes) -> str:
    if probe.startswith(b"\x7fELF"):
        return "elf"
    if probe.startswith(_MACH_O_MAGICS):
        return "macho"
    return "coff" if coff_machine(probe) in _COFF_MACHINES else "other"
