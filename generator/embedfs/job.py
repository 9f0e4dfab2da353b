"""One set's run: its options and request, and the names of everything that it writes."""

from __future__ import annotations

import os
from hashlib import sha256

from .faults import Fault
from .identifiers import as_identifier
from .objects import format_of
from .request import Request
from .watch import join, real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .faults import Place
    from .options import Options
    from .request import Word

_WIRED_FLAGS = ("PUBLIC", "C_API", "SOURCES")
_OUTPUT_SUFFIXES = (
    *(".embed.hpp", ".embed.h", ".embed.cpp", ".embed.o", ".checked.hpp"),
    *(".embed.d", ".embed.stamp", ".embed.state"),
)
_MESON_FORMS = {
    "DEPENDS": "use embed_command in a custom_target, with depends:",
    "SOURCES": "use embed_directives.process('main.cpp')",
}


class Job:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.embed_file: str | None = None
        words: list[Word] = [(word, number) for number, word in enumerate(options.words)]
        source_dir = options.source_dir or "."
        default_name = options.target
        if names_embed_file(options.words) or (len(words) == 1 and options.caller == "meson"):
            from .words import read_embed_file

            self.embed_file = options.origin = options.words[0]
            words = list(read_embed_file(self.embed_file))
            source_dir = os.path.dirname(self.embed_file)
            default_name = os.path.splitext(os.path.basename(self.embed_file))[0]
        if options.outputs:
            options.output_dir, first = os.path.split(options.outputs[0])
            default_name = first.rpartition(".embed.")[0] or first.partition(".")[0]
        self.request = Request(words, real_path(source_dir), default_name)
        self._check_fits_caller()

        # Meson fixes the files' names before the keywords are read.
        named_by_caller = options.outputs or (self.embed_file and "NAME" not in self.request.given)
        self.stem = (named_by_caller and default_name) or self.request.variable.name
        if options.caller == "cmake" and self.request.sources and "NAME" not in self.request.given:
            self.stem = f"directives{options.call_number}"
        self.output_dir = real_path(options.output_dir)
        self.include_dir = real_path(options.private_dir or options.output_dir)
        self.state_dir = self.output(".embed.state")
        self.source_root = real_path(options.source_root or source_dir)
        self.build_root = options.build_root and real_path(options.build_root)
        owner = options.target
        if options.outputs:  # from the build root, to be the same wherever that lies
            owner = self.output_dir.removeprefix(self.build_root or "")
        # Two libraries may each have a set of this name.
        self.identity = "embedfs_{}_{}".format(
            "_".join(filter(None, as_identifier(self.stem).split("_"))) or "set",
            _short_hash(options.project, owner or "", self.stem, *self.request.variable.namespaces),
        )
        if options.caller == "meson-command":
            self._find_meson_inputs()
        if options.wiring not in (None, self.wiring()):
            wired = ", ".join(("NAME", "BACKEND", "COMPRESS", *_WIRED_FLAGS))
            note = "choose them with if(), as CMake needs them while it configures"
            raise Fault(f"a generator expression cannot give {wired}", None, note)

    def output(self, suffix: str) -> str:
        return join(self.output_dir, self.stem + suffix)

    def state(self, name: str) -> str:
        return join(self.state_dir, name)

    def own_outputs(self) -> set[str]:
        """What is made from this set, and so must never be swept into it."""
        paths = {self.output(suffix) for suffix in _OUTPUT_SUFFIXES}
        if self.options.target_file:
            paths.add(real_path(self.options.target_file))
        if self.options.caller == "meson":
            paths.add(self.include_dir.removesuffix(".p"))
        return paths

    def wired_flags(self) -> list[str]:
        return [flag for flag in _WIRED_FLAGS if flag in self.request.given]

    def wiring(self) -> str:
        """The choices for which CMake sets the build up while it configures."""
        request, flags = self.request, self.wired_flags()
        return _short_hash(self.stem, request.backend or "", request.compress or "", *flags)

    def writes(self, suffix: str) -> bool:
        """A file that Meson was not told of could change without its users being rebuilt."""
        outputs = self.options.outputs
        return not outputs or any(os.path.basename(path) == self.stem + suffix for path in outputs)

    def read_probe(self) -> bytes:
        if not self.options.probe:
            return b""
        with open(self.options.probe, "rb") as file:
            return file.read()

    def object_format(self) -> str:
        """Without a probe, any format that .incbin can serve will do."""
        return self.options.format or (
            format_of(self.read_probe()) if self.options.probe else "elf"
        )

    def _check_fits_caller(self) -> None:
        options, given = self.options, self.request.given
        if self.embed_file or options.caller == "meson-command":
            where = "a .embed file" if self.embed_file else "embed_command"
            for keyword, advice in _MESON_FORMS.items():
                if keyword in given:
                    raise Fault(f"{where} cannot take {keyword}: {advice}", given[keyword])
        elif "DEPENDS" in given and options.caller != "cmake":
            raise Fault(
                "DEPENDS is for CMake: make it a prerequisite of the rule", given["DEPENDS"]
            )
        if options.caller != "cmake":  # which has checked while it configured
            from .typos import check_lists

            check_lists(self.request, [])

    def _find_meson_inputs(self) -> None:
        """Meson spells files() and targets from the build root, but leaves strings as they are."""
        missing = [
            self.stem + suffix
            for suffix in (".embed.hpp", ".embed.cpp", ".embed.o")
            if not self.writes(suffix)
        ]
        if missing:
            raise Fault(f"the custom_target's output must also list {', '.join(missing)}")
        for group in self.request.variable.groups:
            for position, (source, path, place) in enumerate(group.files):
                assert isinstance(place, int)
                built = os.path.abspath(self.options.words[place])
                if not os.path.exists(built):
                    continue
                if os.path.exists(source) and not os.path.samefile(source, built):
                    note = "give its full path, with full_path() or meson.current_source_dir()"
                    raise Fault(f"FILE could mean {source} or {built}", place, note)
                group.files[position] = built, path, place


def names_embed_file(words: list[str]) -> bool:
    return len(words) == 1 and words[0].endswith(".embed")


def locate(options: Options, place: Place) -> list[str]:
    """Where to point. There are several places if calls cannot be told apart."""
    if isinstance(place, str):
        return [place]
    if options.origin is None:
        return ["embedfs"]
    if options.words == [options.origin]:
        return [f"{options.origin}:1:1"]
    from . import locate as finder

    return finder.locate(options.origin, options.target, options.words, place)


def _short_hash(*parts: str) -> str:
    return sha256(os.fsencode("\0".join(parts))).hexdigest()[:12]
