"""Meson's generators, embed_resources and embed_directives.

Their step runs in every build, because one of its outputs is a stamp that we never write.
"""

from __future__ import annotations

import os

from ..base.names import C_SOURCE, HEADER, OUTPUT_SUFFIXES
from ..base.paths import real_path
from .host import Host
from .ilk import force_full_link
from .options import Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..emit.model import Outputs
    from ..request.model import Request


class MesonStep(Host):
    """Meson fixes the outputs' names before any keyword is read, and runs us in the build root."""

    declared = Option(is_list=True)  # the outputs that Meson was told of
    c_probe = Option()  # from the C compiler, whose flags may differ from the C++ compiler's
    live = Option(choices=("true", "false"))  # the option embed_live

    cxx_advice = "use embed_resources, or a .embed.cpp output, in a project that has 'cpp'"

    def __init__(self, arguments: Sequence[str]) -> None:
        super().__init__(arguments)
        if any(path.endswith(C_SOURCE) for path in self.declared.split("\n")):
            self.values.update({"--language": "c", "--probe": self.c_probe})

    def read_request(self) -> Request:
        request = super().read_request()
        can_be_live = self.language != "c" and not request.sources and request.spec.type != "bytes"
        if self.live == "true" and can_be_live and "LIVE" not in request.given:
            request.is_live = True
        return request

    def default_name(self) -> str:
        first = os.path.basename(self.declared.partition("\n")[0])
        return first.rpartition(".embed.")[0] or first.partition(".")[0]

    def choose_stem(self) -> str:
        return self.default_name()

    def output_directory(self) -> str:
        return os.path.dirname(self.declared.partition("\n")[0])

    def build_tree(self) -> str:
        return real_path(".")

    def owner(self) -> str:
        return self.directory.removeprefix(self.build_tree())  # the same wherever the tree lies

    def suffixes(self) -> tuple[str, ...]:
        """A file that Meson was not told of could change without its users being rebuilt."""
        names = [os.path.basename(path) for path in self.declared.split("\n")]
        return tuple(suffix for suffix in OUTPUT_SUFFIXES if self.stem + suffix in names)

    def outputs(self) -> Outputs:
        return super().outputs()._replace(suffixes=self.suffixes())

    def spare_object(self) -> bytes:
        return self.read_probe()  # Meson links it, so it must be a true object with nothing in it


class MesonGenerator(MesonStep):
    """`.process()` on one .embed file or one source."""

    private_dir = Option()  # the target's own directory, such as libart.so.p; outputs may lie below

    def names_embed_file(self) -> bool:
        return len(self.words) == 1

    def outputs(self) -> Outputs:
        include_dir = real_path(self.private_dir)
        name, extension = _library_of(include_dir)
        return (
            super()
            .outputs()
            ._replace(
                public_dir=f"{include_dir}/{name}"
                if name and "PUBLIC" in self.request.given
                else "",
                # Meson cannot be told of the public headers, so their text must never change.
                forwards_from=include_dir,
                is_in_archive=extension in ("a", "lib"),
            )
        )

    def program(self) -> str:
        return real_path(self.private_dir).removesuffix(".p")

    def other_outputs(self) -> list[str]:
        return [self.program()]

    def begin(self) -> None:
        force_full_link(self.program())

    def finish(self) -> None:
        if self.request.sources:
            from .anchors import list_anchor

            list_anchor(real_path(self.private_dir), self.output(HEADER))


def _library_of(private_dir: str) -> tuple[str, str]:
    """The library's name and extension, from libfoo.so.1.p or foo.dll.p. Empty for a program."""
    parts = os.path.basename(private_dir).split(".")
    for at in reversed(range(1, len(parts))):
        if parts[at] in ("so", "a", "dll", "dylib", "lib"):
            name = ".".join(parts[:at]).removeprefix("lib")
            # A soversion comes before these two extensions: foo-1.dll, libfoo.1.dylib.
            bare, _, version = name.rpartition("-" if parts[at] == "dll" else ".")
            versioned = parts[at] in ("dll", "dylib") and bare and version.isdigit()
            return bare if versioned else name, parts[at]
    return "", ""


HOST = MesonGenerator
