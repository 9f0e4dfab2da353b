"""Decides which text files a set needs, and what goes into each."""

from __future__ import annotations

import os

from . import image
from .carrier import alignment, symbol
from .render import Renderer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .job import Job
    from .memory import Memory
    from .plan import Volume
    from .render import Slot


def write(job: Job, backend: str, carrier: str, memory: Memory) -> list[str]:
    """Brings them up to date, and gives their paths."""
    assert memory.plan is not None
    request, volumes, blocks = job.request, memory.plan.volumes, memory.blocks
    shared = {
        "stem": job.stem,
        "identity": job.identity,
        "image_version": image.VERSION,
        "compress": request.compress,
        "public": "PUBLIC" in request.given,
        "c_api": "C_API" in request.given,
        "directives": bool(request.sources),
        "variables": [volume.declaration for volume in volumes],
    }
    renderer = Renderer(job, memory)

    slots: dict[str, Slot] = {}
    for number, block in enumerate(blocks):
        slots[f"size{number}"] = str(block.size)
        slots[f"start{number}"] = str(block.start)
        slots[f"checksum{number}"] = block.checksum
        unsigned = block.writable and bool(request.sources)
        slots[f"bytes{number}"] = _literal_slot(job, carrier, block, unsigned)
        for volume, (header, start, size) in block.trees.items():
            is_view = volumes[volume].must_be_plain
            slots[f"address{volume}"] = f"{symbol(job, number)} + {start if is_view else header}"
            slots[f"length{volume}"] = str(size)
    definitions = {
        **shared,
        "backend": backend,
        "carrier": carrier,
        "alignment": alignment(job),
        # From an archive, it would add to the exports of whatever links that archive.
        "dllexport": shared["public"] and not _is_static_library(job),
        "short_literals": job.options.compiler != "gnu",
        "blocks": [(symbol(job, number), block.writable) for number, block in enumerate(blocks)],
    }
    renderer.write("embed.cpp", job.output(".embed.cpp"), definitions, slots)

    if request.sources:
        from .anchors import register

        renderer.write("anchor.hpp", job.output(".embed.hpp"), shared)
        register(job)
        return renderer.paths

    headers = {"embed.hpp": ".embed.hpp", "embed.h": ".embed.h"}
    for template, suffix in headers.items():
        if job.writes(suffix):
            renderer.write(template, job.output(suffix), shared)
            if folder := _public_folder(job):
                os.makedirs(folder, exist_ok=True)
                public = f"{folder}/{job.stem}{suffix}"
                if job.options.caller == "cmake":
                    renderer.write(template, public, shared)
                else:  # Meson cannot be told of this file, so it must never change
                    original = job.output(suffix).removeprefix(job.include_dir + "/")
                    renderer.write("forward", public, {"stem": job.stem, "header": original})
    if job.writes(".checked.hpp"):
        rows = {"rows": (volumes[0].paths, lambda: _checked_rows(volumes[0]))}
        renderer.write("checked.hpp", job.output(".checked.hpp"), shared, rows)
    return renderer.paths


def _public_folder(job: Job) -> str | None:
    """Where a library's users find <target>/id.embed.hpp."""
    options = job.options
    if "PUBLIC" not in job.request.given:
        return None
    if options.caller == "cmake":
        return f"{job.output_dir}/public/{options.target}"
    name, _ = _meson_library(job)
    return f"{job.include_dir}/{name}" if name else None


def _is_static_library(job: Job) -> bool:
    return job.options.target_type == "STATIC_LIBRARY" or _meson_library(job)[1] in ("a", "lib")


def _meson_library(job: Job) -> tuple[str, str]:
    """The target's name and extension, from its private directory: libfoo.so.1.p, foo.dll.p."""
    parts = os.path.basename(job.include_dir).split(".") if job.options.caller == "meson" else []
    for at in reversed(range(1, len(parts))):
        if parts[at] in ("so", "a", "dll", "dylib", "lib"):
            name = ".".join(parts[:at]).removeprefix("lib")
            # A soversion comes before these two extensions: foo-1.dll, libfoo.1.dylib.
            bare, _, version = name.rpartition("-" if parts[at] == "dll" else ".")
            versioned = parts[at] in ("dll", "dylib") and bare and version.isdigit()
            return bare if versioned else name, parts[at]
    return "", ""


def _literal_slot(job: Job, carrier: str, block: image.Block, unsigned: bool) -> Slot:
    def lines() -> Iterator[bytes]:
        from .literal import as_numbers, as_strings

        if job.options.compiler == "gnu":
            return as_strings(carrier, block.start, block.size)
        return as_numbers(carrier, block.start, block.size, unsigned)

    return block.checksum, lines


def _checked_rows(volume: Volume) -> Iterator[bytes]:
    from .escapes import c_string

    files = sorted(zip(volume.paths.split("\n"), volume.entries))
    # One call escapes them all; no path holds a newline.
    escaped = c_string("\n".join(path for path, _ in files), keep="\n").split("\n")
    rows = (f'    {{"{path}", {entry}}},\n' for path, (_, entry) in zip(escaped, files))
    yield "".join(rows).encode()
