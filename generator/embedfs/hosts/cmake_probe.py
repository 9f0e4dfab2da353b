"""Compiles the probe under CMake, once for all the sets that have the same machine flags.

A CMake target could not be shared like that, since a target's flags are known only once the whole
project has been generated.
"""

from __future__ import annotations

import os
from hashlib import sha256

from ..base.errors import UserError
from ..base.files import make_directory, read_sealed, remove, write_sealed
from ..emit.probe import COFF_MACHINES

_CHOOSES_THE_MACHINE = (
    *("-m", "-Wa,-m", "--target=", "-EB", "-EL", "-fcf-protection"),
    *("-B", "--gcc-toolchain="),  # these choose the assembler
    *("-fpic", "-fPIC", "-fno-pic", "-fno-PIC"),  # MIPS records these in the header
    *("--config", "--no-default-config", "-specs=", "--specs=", "@"),  # files of further flags
)
_CHOOSES_WITH_A_VALUE = (
    "-target",
    "--config",
    "-B",
    "-specs",
    "--specs",
    "-meabi",
    "-mthread-model",
)
_PASSES_ON_A_VALUE = ("-Xclang", "-mllvm", "-Xassembler", "-Xpreprocessor", "-Xlinker")


def probe_for_msvc(machine: str) -> bytes | None:
    """CMake knows MSVC's machine, and a COFF object needs to know no more."""
    number = COFF_MACHINES.get(machine.upper())
    return number.to_bytes(2, "little") if number else None


def machine_flags(shell_text: str, options: str) -> list[str]:
    """Those flags, of some shell text and of a CMake list, that can change an object's header."""
    words = _split(shell_text)
    for option in options.split(";"):
        words += _split(option.removeprefix("SHELL:")) if option.startswith("SHELL:") else [option]
    chosen: list[str] = []
    rest = iter(words)
    for word in rest:
        if word in _PASSES_ON_A_VALUE:
            next(rest, "")
        elif word in _CHOOSES_WITH_A_VALUE:
            chosen += filter(None, (word, next(rest, "")))  # GCC's -meabi has no value
        elif word.startswith(_CHOOSES_THE_MACHINE):
            chosen.append(word)
    return chosen


def _split(shell_text: str) -> list[str]:
    if '"' not in shell_text and "'" not in shell_text:
        return shell_text.split()  # shlex would import `re` in every edit
    import shlex

    try:
        return shlex.split(shell_text)
    except ValueError as error:
        raise UserError(f"cannot read the compiler's flags {shell_text}: {error}") from None


def shared_probe(command: str, flags: list[str], cache_dir: str, state_dir: str) -> bytes:
    """`command` is shell text, with <FLAGS> and <OBJECT> to be filled in."""
    folder = f"{cache_dir}/probes"
    kept = f"{folder}/{sha256(os.fsencode(ascii((command, flags)))).hexdigest()[:16]}"
    probe = read_sealed(kept)
    if probe is None:
        probe = _compile(command, flags, f"{state_dir}/probe.o")
        make_directory(folder)
        try:
            write_sealed(kept, probe, f"{kept}.{os.getpid()}")
        except UserError:  # on Windows, if another step has just written it and a third reads it
            pass
    return probe


def _compile(command: str, flags: list[str], output: str) -> bytes:
    import shlex
    import subprocess

    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = command.replace("<OBJECT>", quote([output])).replace("<FLAGS>", quote(flags))
    remove(output)
    # CMake's flags are shell text, so they go to the shell, as they do in the build's own rules.
    done = subprocess.run(command, shell=True, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        complaint = os.fsdecode(done.stderr + done.stdout).splitlines()
        raise UserError("cannot compile the probe, an empty source", None, command, *complaint[:10])
    with open(output, "rb") as file:
        probe = file.read()
    remove(output)
    return probe
