"""Writes the file that holds a request's images."""

from __future__ import annotations

import io
import os

from ..base.errors import UserError
from ..base.files import AtomicFile
from ..base.limits import MIN_IMAGE_ALIGNMENT
from ..base.names import OBJECT
from ..base.stats import file_stat
from ..image.contents import Store
from ..image.model import Contents
from ..image.reading import LARGE
from ..image.writer import group_into_images, write_image
from .model import ObjectFile
from .probe import format_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base.stats import FileStat
    from ..image.model import Storage, Tree
    from .coff import CoffWriter
    from .elf import ElfWriter
    from .model import Outputs


def image_alignment(storage: Storage) -> int:
    return max(storage.alignment, MIN_IMAGE_ALIGNMENT)


class ObjectWriter:
    """With no probe the file holds the bare images, for the `incbin` and `literal` back ends."""

    def __init__(self, outputs: Outputs, storage: Storage, probe: bytes | None) -> None:
        self.path = f"{outputs.state_dir}/image" if probe is None else outputs.path(OBJECT)
        self._outputs = outputs
        self._storage = storage
        self._wrapper = None if probe is None else _wrapper_for(probe)
        self._layout = repr((storage, outputs.identity, probe))

    def can_reuse(self, old: ObjectFile) -> bool:
        """Whether the file is still just what a finished run with these settings left."""
        is_same = (old.path, old.layout, old.stat) == (
            self.path,
            self._layout,
            file_stat(self.path),
        )
        return is_same and os.access(self.path, os.R_OK)

    def write(
        self,
        trees: list[Tree],
        stats: dict[str, FileStat],
        changed: set[str],
        old: ObjectFile | None,
    ) -> ObjectFile:
        """Reads the files in `changed`, and copies the others from `old`."""
        unchanged = Contents({}, {})
        if old:
            digests = old.contents.digests
            if changed or len(digests) != len(stats):
                digests = {path: digests[path] for path in stats if path not in changed}
            unchanged = Contents(digests, old.contents.blobs)
        overwrite = old is not None and self._is_worth_overwriting(stats, changed)
        copies = old is not None and not overwrite

        groups = group_into_images([tree.is_writable for tree in trees])
        temporary = f"{self._outputs.state_dir}/object.new"
        with AtomicFile(self.path, temporary, overwrite) as out:  # noqa: SIM117
            with open(self.path, "rb") if copies else io.BytesIO() as old_file:
                out.write(bytes(self._wrapper.header_size(len(groups)) if self._wrapper else 0))
                reusable = unchanged if copies else Contents({}, {})
                store = Store(out, self._storage, stats, old_file, reusable)
                images = [write_image(store, {n: trees[n] for n in group}) for group in groups]
            if self._wrapper:
                named = {self._outputs.symbol(number): each for number, each in enumerate(images)}
                self._wrapper.finish(out, named, image_alignment(self._storage))
        if overwrite and old and images == old.images:
            # The files were only touched, so the old date spares the link.
            os.utime(self.path, ns=(old.stat.modified, old.stat.modified))
        return ObjectFile(self.path, file_stat(self.path), self._layout, images, store.contents)

    def _is_worth_overwriting(self, stats: dict[str, FileStat], changed: set[str]) -> bool:
        """If nearly all bytes are new, filling the old file's pages is faster than new ones.

        That is the case of the 256 MiB row in the `edit` benchmark.
        """
        new = sum(stats[path].size for path in changed)
        if new < LARGE or self._storage.encodings or not os.access(self.path, os.W_OK):
            return False
        # The rest must then be read again, and opening a file costs about as much as 16 KB of it.
        return sum(stats[path].size + 16_000 for path in stats.keys() - changed) * 4 < new


def _wrapper_for(probe: bytes) -> ElfWriter | CoffWriter:
    """Each reserves room for its header, lets the images follow, and then adds its tables."""
    object_format = format_of(probe)
    if object_format == "elf":
        from .elf import ElfWriter

        return ElfWriter(probe)
    if object_format == "coff":
        from .coff import CoffWriter

        return CoffWriter(probe)
    raise UserError("the probe is neither ELF nor COFF", None, "choose another BACKEND")
