"""The directory that `embedfs extract` fills. It replaces nothing and follows no link."""

from __future__ import annotations

import errno
import os
import stat

from ..base.errors import from_os_error
from ..base.stats import LINK, describe
from .reading import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .reader import File


_BUFFER = 8192  # a stated size spares open() a look at the file


class Destination:
    """Makes each directory when the first file needs it."""

    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._made: dict[str, str] = {}
        self._partial_name = f".embedfs-partial-{os.urandom(8).hex()}"

    def write(self, path: str, file: File, chunks: Iterable[bytes]) -> None:
        """The file gets its name only once `chunks` has ended without an error."""
        parent, _, name = path.rpartition("/")
        directory = self._make(parent)
        target = _child(directory, name)
        if os.path.lexists(target):
            if not _holds(target, file):
                raise OSError(errno.EEXIST, "something else is already there")
            return
        partial = directory + os.sep + self._partial_name
        out = open(partial, "xb", _BUFFER)  # noqa: SIM115
        try:
            with out:
                out.writelines(chunks)
            os.rename(partial, target)
        except BaseException:
            os.unlink(partial)
            raise

    def _make(self, path: str) -> str:
        if path not in self._made:
            self._made[path] = self._make_below(path) if path else self._make_root()
        return self._made[path]

    def _make_root(self) -> str:
        try:
            os.makedirs(self._directory, exist_ok=True)
        except OSError as error:
            raise from_os_error("make the directory", self._directory, error) from None
        return os.path.realpath(self._directory)

    def _make_below(self, path: str) -> str:
        parent, _, name = path.rpartition("/")
        place = _child(self._make(parent), name)
        if describe(place)[0] == LINK:  # unlike islink(), this sees a junction
            raise OSError(errno.ELOOP, f"{path} is a link")
        os.makedirs(place, exist_ok=True)
        return place


def _child(directory: str, name: str) -> str:
    # Windows reads a drive or a stream into a colon, drops these endings, and has device names.
    place = os.path.join(directory, name)
    if os.name == "nt" and (":" in name or os.path.abspath(place) != place):
        raise OSError(errno.EINVAL, f"Windows cannot hold the name {name}")
    return place


def _holds(target: str, file: File) -> bool:
    facts = os.lstat(target)
    if not stat.S_ISREG(facts.st_mode) or facts.st_size != file.size:
        return False
    return digest_of(target) == file.digest
