"""Writes the file that holds a request's images."""

from __future__ import annotations

import os

from ..base.errors import UserError
from ..base.files import AtomicFile, remove
from ..base.limits import MIN_IMAGE_ALIGNMENT
from ..base.names import OBJECT
from ..base.stats import file_stat
from ..image import stretches
from ..image.contents import Store
from ..image.model import Contents
from ..image.reading import LARGE
from ..image.writer import group_into_images, write_image
from .model import ObjectFile
from .probe import format_of
from .room import LABEL_SIZE, label_of, room_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from ..base.stats import FileStat
    from ..image.model import Image, Storage, Tree
    from ..image.stretches import Stretch
    from .coff import CoffWriter
    from .elf import ElfWriter
    from .model import Outputs


def image_alignment(storage: Storage) -> int:
    return max(storage.alignment, MIN_IMAGE_ALIGNMENT)


class ObjectWriter:
    """With no probe the file holds the bare images, for the `incbin` and `literal` back ends."""

    def __init__(
        self, outputs: Outputs, storage: Storage, probe: bytes | None, has_rooms: bool = False
    ) -> None:
        self.path = f"{outputs.state_dir}/image" if probe is None else outputs.path(OBJECT)
        self._outputs = outputs
        self._storage = storage
        self._wrapper = None if probe is None else _wrapper_for(probe)
        self._has_rooms = has_rooms
        self._temporary = f"{outputs.state_dir}/object.new"
        self._layout = repr((storage, outputs.identity, probe, has_rooms))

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
        with AtomicFile(self.path, self._temporary, overwrite) as out:
            groups = group_into_images([tree.is_writable for tree in trees])
            out.write(bytes(self._wrapper.header_size(len(groups)) if self._wrapper else 0))
            store = Store(out, self._storage, stats, Contents({}, {}) if overwrite else unchanged)
            images, sections = [], {}
            for symbol, group in zip(map(self._outputs.symbol, range(len(groups))), groups):
                image = write_image(store, {n: trees[n] for n in group})
                images.append(image)
                sections[symbol] = _add_room(store, symbol, image) if self._has_rooms else image
            if self._wrapper:
                self._wrapper.finish(out, sections, image_alignment(self._storage))
            in_place = self._is_worth_updating(store.stretches, out.seek(0, os.SEEK_END))
            if in_place:
                self._update_in_place(out, store.stretches)
            elif store.stretches:
                with open(self.path, "rb", buffering=0) as old_file:
                    for stretch in store.stretches:
                        stretches.copy(old_file, out, stretch)
        if (overwrite or in_place) and old and images == old.images:
            # The files were only touched, so the old date spares the link.
            os.utime(self.path, ns=(old.stat.modified, old.stat.modified))
        return ObjectFile(self.path, file_stat(self.path), self._layout, images, store.contents)

    def _may_overwrite(self) -> bool:
        return os.access(self.path, os.W_OK) and os.stat(self.path).st_nlink == 1

    def _is_worth_updating(self, kept: list[Stretch], size: int) -> bool:
        """If most bytes are old, it is faster to bring the new ones to them."""
        is_most = sum(end - start for start, end, _ in kept) >= max(LARGE, size // 2)
        return is_most and stretches.keep_their_order(kept) and self._may_overwrite()

    def _update_in_place(self, draft: BinaryIO, kept: list[Stretch]) -> None:
        """The old file takes the draft's place first, so a killed run leaves nothing to reuse."""
        draft.close()
        moved = f"{self._temporary}.draft"
        try:
            os.replace(self._temporary, moved)
            os.rename(self.path, self._temporary)
            with open(self._temporary, "r+b") as old, open(moved, "rb", buffering=0) as new:
                stretches.update_in_place(old, new, kept)
        finally:
            remove(moved)

    def _is_worth_overwriting(self, stats: dict[str, FileStat], changed: set[str]) -> bool:
        """If nearly all bytes are new, filling the old file's pages is faster than new ones.

        That is the case of the 256 MiB row in the `edit` benchmark.
        """
        new = sum(stats[path].size for path in changed)
        if new < LARGE or self._storage.encodings or not self._may_overwrite():
            return False
        # The rest must then be read again, and opening a file costs about as much as 16 KB of it.
        return sum(stats[path].size + 16_000 for path in stats.keys() - changed) * 4 < new


def _add_room(store: Store, symbol: str, image: Image) -> Image:
    """Gives the image as its section holds it."""
    size = room_size(image.size)
    store.write_at(image.start + size - LABEL_SIZE, [label_of(symbol)])
    store.skip_to(image.start + size)
    return image._replace(size=size)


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
