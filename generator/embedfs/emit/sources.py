"""Decides which text files a request needs, and what goes into each."""

from __future__ import annotations

from ..base.names import C_HEADER, C_SOURCE, CHECKED_HEADER, HEADER, SOURCE
from ..image.format import VERSION
from .render import LongText

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..image.model import Image, Tree
    from .model import Interface, ObjectFile, Outputs
    from .render import Renderer


class Sources:
    """Writes one request's headers and its one source."""

    def __init__(self, renderer: Renderer, outputs: Outputs, interface: Interface) -> None:
        self._renderer = renderer
        self._outputs = outputs
        self._interface = interface
        self._context = {
            "stem": outputs.stem,
            "identity": outputs.identity,
            "image_version": VERSION,
            "compress": interface.compress,
            "public": interface.is_public,
            "c_api": interface.has_c_api,
            "live": interface.live_key is not None,
            "directives": interface.from_directives,
            "declarations": interface.declarations,
        }

    def _write(
        self,
        template: str,
        path: str,
        slots: dict[str, str | LongText] | None = None,
        **more: object,
    ) -> None:
        temporary = f"{self._outputs.state_dir}/text.new"
        self._renderer.write(template, path, temporary, {**self._context, **more}, slots)

    def write_headers(self) -> None:
        """These say nothing about the files, so they can be written before any is found."""
        outputs = self._outputs
        if self._interface.from_directives:
            self._write("anchor.hpp", outputs.path(HEADER), declarations=[])
            return
        for template, suffix in ("embed.hpp", HEADER), ("embed.h", C_HEADER):
            if suffix not in outputs.suffixes:
                continue
            self._write(template, outputs.path(suffix))
            public = f"{outputs.public_dir}/{outputs.stem}{suffix}"
            if outputs.public_dir and outputs.forwards_from:
                header = outputs.path(suffix).removeprefix(outputs.forwards_from + "/")
                self._write("forward", public, header=header)
            elif outputs.public_dir:
                self._write(template, public)

    def write_checked_header(self, trees: list[Tree]) -> None:
        if CHECKED_HEADER in self._outputs.suffixes and not self._interface.from_directives:
            rows = LongText(trees[0].paths, lambda: _checked_rows(trees[0]))
            self._write("checked.hpp", self._outputs.path(CHECKED_HEADER), {"rows": rows})

    def write_source(
        self, backend: str, is_gnu: bool, alignment: int, object_file: ObjectFile, trees: list[Tree]
    ) -> None:
        outputs, images = self._outputs, object_file.images
        slots: dict[str, str | LongText] = {}
        for number, image in enumerate(images):
            slots[f"size{number}"] = str(image.size)
            slots[f"start{number}"] = str(image.start)
            slots[f"checksum{number}"] = image.checksum
            unsigned = image.is_writable and self._interface.from_directives
            slots[f"bytes{number}"] = _literal(object_file.path, image, is_gnu, unsigned)
            for tree, place in image.trees.items():
                offset = place.file_start if trees[tree].must_be_plain else place.header
                slots[f"address{tree}"] = f"{outputs.symbol(number)} + {offset}"
                slots[f"length{tree}"] = str(place.file_size)
        is_c = self._interface.is_c
        used, unused = (C_SOURCE, SOURCE) if is_c else (SOURCE, C_SOURCE)
        if unused in outputs.suffixes:
            self._write("unused", outputs.path(unused))
        self._write(
            "embed.c" if is_c else "embed.cpp",
            outputs.path(used),
            slots,
            is_c=is_c,
            live_dir=outputs.live_dir,
            live_key=self._interface.live_key,
            backend=backend,
            image_file=object_file.path,
            alignment=alignment,
            # From an archive, it would add to the exports of whatever links that archive.
            dllexport=self._interface.is_public and not outputs.is_in_archive,
            short_literals=not is_gnu,
            images=[(outputs.symbol(n), image.is_writable) for n, image in enumerate(images)],
        )


def _literal(path: str, image: Image, is_gnu: bool, unsigned: bool) -> LongText:
    def lines() -> Iterator[bytes]:
        from .literal import as_numbers, as_strings

        if is_gnu:
            return as_strings(path, image.start, image.size)
        return as_numbers(path, image.start, image.size, unsigned)

    return LongText(image.checksum, lines)


def _checked_rows(tree: Tree) -> Iterator[bytes]:
    from .escapes import c_string

    files = sorted(zip(tree.paths.split("\n"), tree.tables.file_entries))
    # One call escapes them all; no path holds a newline.
    escaped = c_string("\n".join(path for path, _ in files), keep="\n").split("\n")
    rows = (f'    {{"{path}", {entry}}},\n' for path, (_, entry) in zip(escaped, files))
    yield "".join(rows).encode()
