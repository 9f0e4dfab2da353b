"""What `list` and `extract` share. Both deal with all that is intact, then report the rest."""

from __future__ import annotations

import os
import stat

from ..base.errors import UserError, UserErrors, from_os_error
from ..base.files import CHUNK
from ..image import reader
from ..image.binary import Binary, Damage
from ..image.destination import Destination

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

_MAX_ERRORS = 20


def operands(command: str, arguments: list[str], *names: str) -> list[str]:
    if len(arguments) != len(names) or any(word[:1] in ("", "-") for word in arguments):
        raise UserError(" ".join(["usage: embedfs", command, *names]))
    return arguments


def recover(path: str, action: Callable[[Recovery], None]) -> None:
    """Raises the errors that the recovery has gathered, once the action is done."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise UserError(f"{path}: not a regular file")
    with open(path, "rb") as file:
        recovery = Recovery(path, Binary(file))
        action(recovery)
    errors = recovery.errors
    if len(errors) > _MAX_ERRORS:
        errors[_MAX_ERRORS:] = [UserError(f"{len(errors) - _MAX_ERRORS} more errors are not shown")]
    if errors:
        raise UserErrors(errors)


def _summary(files: list[reader.File]) -> str:
    return f"{len(files)} file{'' if len(files) == 1 else 's'}, {sum(f.size for f in files)} bytes"


class Recovery:
    """Goes through every set in one binary."""

    def __init__(self, path: str, binary: Binary) -> None:
        self.errors: list[UserError] = []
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
                        self._checked(file, extent)
                except Damage as damage:
                    self._damaged(f"{name}/{file.path}: {damage}")
                    continue
                encodings = "+".join(extent.encoding for extent in file.extents)
                print(f"  {file.digest.hex()} {file.size:10} {encodings:5} {file.path}")

    def extract(self, directory: str) -> None:
        destination = Destination(directory)
        for name, files in self._sets():
            recovered = []
            for file in files:
                path = f"{name}/{file.path}"
                try:
                    destination.write(path, file, self._checked(file, file.readable[0]))
                    recovered.append(file)
                except Damage as damage:
                    self._damaged(f"{path}: {damage}")
                except OSError as error:
                    self.errors.append(from_os_error("write", os.path.join(directory, path), error))
            print(f"{os.path.join(directory, name)}: {_summary(recovered)}")

    def _checked(self, file: reader.File, extent: reader.Extent) -> Iterable[bytes]:
        """The file's bytes, once they are known to be intact. Only a large one is read twice."""
        key = extent, file.size, file.digest
        chunks = reader.contents(self._binary, file, extent)
        if key not in self._verdicts:
            try:
                self._verdicts[key] = ""
                if file.size <= CHUNK and extent.size <= CHUNK:
                    return list(chunks)
                for _ in reader.contents(self._binary, file, extent):
                    pass
            except Damage as damage:
                self._verdicts[key] = str(damage)
        if self._verdicts[key]:
            raise Damage(self._verdicts[key])
        return chunks

    def _sets(self) -> Iterator[tuple[str, list[reader.File]]]:
        """Each under a name that no other has, and that is safe as a directory's."""
        uses: dict[str, int] = {}
        for tree in self._trees():
            name = "".join(c if c.isalnum() else "_" for c in tree.name[:100]) or "_"
            count = uses[name.casefold()] = uses.get(name.casefold(), 0) + 1
            yield (name if count == 1 else f"{name}-{count}"), tree.files
        if not uses and not self.errors:
            note = "a linker may drop an unused set, and a shared library keeps its own"
            raise UserError(f"{self._path}: no embedded files found", None, note)

    def _trees(self) -> Iterator[reader.FoundTree]:
        try:
            self._binary.check_length()
        except Damage as damage:
            self._damaged(str(damage))
        position = bad_images = 0
        # Each bad header may cost a pass over the file, so only a few are tried.
        while bad_images < _MAX_ERRORS:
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
        self.errors.append(UserError(f"{self._path}: {what}"))
