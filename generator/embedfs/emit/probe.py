"""Reads the probe: an empty object from the user's compiler, which shows the machine and ABI."""

from __future__ import annotations

from ..base.errors import UserError

# By the names that MSVC and CMake give them.
COFF_MACHINES = {"X86": 0x14C, "X64": 0x8664, "ARMV7": 0x1C4, "ARM64": 0xAA64, "ARM64EC": 0xA641}
_MACH_O_MAGICS = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")


def coff_machine(probe: bytes) -> int:
    # /bigobj and /GL objects start with an "anonymous" header, which has the machine further on.
    at = 6 if probe.startswith(b"\0\0\xff\xff") else 0
    return int.from_bytes(probe[at : at + 2], "little")


def format_of(probe: bytes) -> str:
    if probe.startswith(b"\x7fELF"):
        return "elf"
    if probe.startswith(_MACH_O_MAGICS):
        return "macho"
    if coff_machine(probe) in COFF_MACHINES.values():
        return "coff"
    if probe.startswith(_BITCODE_MAGICS):
        raise UserError("the probe is LLVM bitcode", None, "compile it with -fno-lto")
    if b"\0" not in probe:  # every format has one in its header
        note = "make one with: c++ -fno-lto -x c++ -c /dev/null -o probe.o"
        raise UserError("the probe is not an object file", None, note)
    return "other"
