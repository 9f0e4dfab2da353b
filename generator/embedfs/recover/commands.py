"""The two commands. Both deal with all that is intact, then report all that is not."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator

from ..faults import Fault, Faults, from_os_error
from . import reader
from .binary import Binary, Damage
from .destination import Destination

_OPERANDS = {"list": ["BINARY"], "extract": ["BINARY", "DIR"]}
_MOST_FAULTS = 20


def main(command: str, arguments: list[str]) -> None:
    usage = " ".join(["usage: embedfs", command, *_OPERANDS[command]])
    if arguments[:1] in (["-h"], ["--help"]):
        print(usage)
        return
    if len(arguments) != len(_OPERANDS[command]) or any(
        word[:1] in ("", "-") for word in arguments
    ):
        raise Fault(usage)
    path = arguments[0]
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise Fault(f"{path}: not a regular file")
    with open(path, "rb") as file:
        recovery = _Recovery(path, Binary(file))
        if command == "list":
            recovery.show()
        else:
            recovery.extract(arguments[1])
    faults = recovery.faults
    if len(faults) > _MOST_FAULTS:
        faults[_MOST_FAULTS:] = [Fault(f"{len(faults) - _MOST_FAULTS} more errors are not shown")]
    if faults:
        raise Faults(faults)


def _summary(files: list[reader.File]) -> str:
    return f"{len(files)} file{'' if len(files) == 1 else 's'}, {sum(f.size for f in files)} bytes"


class _Recovery:
    def __init__(self, path: str, binary: Binary) -> None:
        self.faults: list[Fault] = []
        self._path = path
        self._binary = binary
        # Equal files share their bytes, which need checking only once. "" means intact.
        self._verdicts: dict[tuple[reader.Extent, int, bytes], str] = {}

    def show(self) -> None:
        for name, files in self._sets():
            print(f"{name}: {_summary(files)}")
            for file in files:
                try:
                    for extent in file.readable:
                        self._check(file, extent)
                except Damage as damage:
                    self._damaged(f"{name}/{file.path}: {damage}")
                    continue
                forms = "+".join(extent.form for extent in file.extents)
                print(f"  {file.digest.hex()} {file.size:10} {forms:5} {file.path}")

    def extract(self, directory: str) -> None:
        destination = Destination(directory)
        for name, files in self._sets():
            recovered = []
            for file in files:
                path = f"{name}/{file.path}"
                try:
                    self._check(file, file.readable[0])
                    chunks = reader.contents(self._binary, file, file.readable[0])
                    destination.write(path, file, chunks)
                    recovered.append(file)
                except Damage as damage:
                    self._damaged(f"{path}: {damage}")
                except OSError as error:
                    self.faults.append(from_os_error("write", os.path.join(directory, path), error))
            print(f"{os.path.join(directory, name)}: {_summary(recovered)}")

    def _check(self, file: reader.File, extent: reader.Extent) -> None:
        key = extent, file.size, file.digest
        if key not in self._verdicts:
            try:
                for _ in reader.contents(self._binary, file, extent):
                    pass
                self._verdicts[key] = ""
            except Damage as damage:
                self._verdicts[key] = str(damage)
        if self._verdicts[key]:
            raise Damage(self._verdicts[key])

    def _sets(self) -> Iterator[tuple[str, list[reader.File]]]:
        """Each under a name that no other has, and that is safe as a directory's."""
        uses: dict[str, int] = {}
        for tree in self._trees():
            name = re.sub(r"\W", "_", tree.name)[:100] or "_"
            count = uses[name.casefold()] = uses.get(name.casefold(), 0) + 1
            yield (name if count == 1 else f"{name}-{count}"), tree.files
        if not uses and not self.faults:
            note = "a linker may drop an unused set, and a shared library keeps its own"
            raise Fault(f"{self._path}: no embedded files found", None, note)

    def _trees(self) -> Iterator[reader.Tree]:
        try:
            self._binary.check_length()
        except Damage as damage:
            self._damaged(str(damage))
        position = bad_images = 0
        # Each bad header may cost a pass over the file, so only a few are tried.
        while bad_images < _MOST_FAULTS:
            position = reader.find_image(self._binary, position)
            if position < 0:
                return
            try:
                for tree, after in reader.read_image(self._binary, position):
                    position = after  # in the end, past any image that is one of this one's files
                    yield tree
            except Damage as damage:
                self._damaged(f"the set at byte {position}: {damage}")
                position, bad_images = position + 1, bad_images + 1

    def _damaged(self, what: str) -> None:
        self.faults.append(Fault(f"{self._path}: {what}"))
