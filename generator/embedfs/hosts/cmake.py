"""CMake. Each call travels in a request file, so that no shell or build tool can reinterpret it.

docs/architecture.md shows such a file.
"""

from __future__ import annotations

import os

from ..base.errors import UserError
from ..base.files import read_text, remove
from ..base.names import C_SOURCE, OBJECT, SOURCE
from ..emit.model import Toolchain
from ..request.keywords import check_for_misspelt_keywords
from ..request.model import Call, Word
from ..state import stamps
from .host import Host
from .ilk import force_full_link
from .options import Option, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..base.errors import Place
    from ..emit.model import Outputs

# CMake needs these while it configures, before any generator expression has a value.
_NEEDED_TO_CONFIGURE = (
    "NAME",
    "BACKEND",
    "COMPRESS",
    "PUBLIC",
    "C_API",
    "LIVE",
    "SOURCES",
    "DEPENDS",
)
_END = "\n.\n"  # of each request


class _CommandLine(Options):
    """What CMake's commands hold besides the names of request files."""

    cache_dir = Option()


class CMake(Host):
    """The first call for a set. It stands for the later ones too."""

    set_stem = Option()
    target_type = Option()  # in CMake's words, such as STATIC_LIBRARY
    target_file = Option()
    object_dir = Option()  # the target's, under Visual Studio
    known_targets = Option()  # the names of targets among the words
    later_calls = Option()  # their request files, as a CMake list
    configurations = Option()  # the values of $<CONFIG>, as a CMake list
    inputs_target = Option()  # the custom target that takes this call's DEPENDS, if it has one
    stamp = Option()
    announcement = Option()  # to print if there is work to do
    always_runs = Option()  # 1 if the check does not serve this set, which then gets no stamp
    object_format = Option(choices=("elf", "coff", "macho", "other"))
    msvc_machine = Option()
    compile_command = Option()
    directory_flags = Option()  # CMAKE_CXX_FLAGS and those of the configuration, as shell text
    compile_flags = Option()  # the target's, as shell text
    compile_options = Option()  # the target's, as a CMake list

    cxx_advice = "add CXX to project()"

    def __init__(self, text: str, cache_dir: str, is_evaluated: bool = True) -> None:
        """While CMake configures, generator expressions are not yet evaluated."""
        options, _, lines = text.partition("\n--\n")
        given = f"\n{options}\n--cache-dir={cache_dir}".split("\n--")[1:]  # a flag may span lines
        super().__init__([f"--{option}" for option in given])
        self.program = _fill_in_platform(self.target_file)
        self.later: list[CMake] = []
        self._evaluated_words: set[int] = set()
        for line in filter(None, lines.split("\n")):
            if line.startswith("?") and is_evaluated:
                for word in filter(None, _fill_in_platform(line[1:]).split(";")):
                    self._evaluated_words.add(len(self.words))
                    self.words.append(word)
            else:
                self.words.append(line[1:])

    @classmethod
    def open(cls, arguments: list[str]) -> Sequence[CMake]:
        """One host for each request file."""
        given = _CommandLine(arguments)
        hosts = [cls(_read_request(path), given.cache_dir) for path in given.words]
        for host in hosts:
            paths = filter(None, host.later_calls.split(";"))
            host.later = [cls(_read_request(path), given.cache_dir) for path in paths]
        return hosts

    @classmethod
    def open_configured(cls, arguments: list[str]) -> list[CMake]:
        """One host for each set, from one file that holds every call of the project."""
        given = _CommandLine(arguments)
        hosts: dict[tuple[str, str], CMake] = {}
        for text in (text for path in given.words for text in read_text(path).split(_END)[:-1]):
            call = cls(text + "\n", given.cache_dir, is_evaluated=False)
            first = hosts.setdefault((call.target, call.set_stem), call)
            if first is not call:
                first.later.append(call)
        return list(hosts.values())

    def allow_bare_patterns(self) -> None:
        pass

    def read_calls(self) -> list[Call]:
        """Words are numbered through all the calls."""
        calls = []
        start = 0
        for call in self, *self.later:
            words = [Word._make((word, number)) for number, word in enumerate(call.words, start)]
            if any(call.words[number] in _NEEDED_TO_CONFIGURE for number in call._evaluated_words):
                problem = f"a generator expression cannot give {', '.join(_NEEDED_TO_CONFIGURE)}"
                note = "choose them with if(), as CMake needs them while it configures"
                raise UserError(problem, start or None, note)
            # Not its real path: the search follows it, so that the check sees a link change.
            calls.append(Call(words, call.source_dir))
            start += len(words)
        return calls

    def check_spelling(self) -> None:
        """That was done while configuring."""

    def check_configured_spelling(self) -> None:
        for call, given in zip(self.calls, (self, *self.later)):
            check_for_misspelt_keywords(call, given.known_targets.split())

    def locate(self, place: Place) -> list[str]:
        for call in self, *self.later:
            if not isinstance(place, int) or place < len(call.words):
                break
            place -= len(call.words)
        return Host.locate(call, place if not isinstance(place, int) or call.words else None)

    def choose_stem(self) -> str:
        return self.set_stem

    def in_each_configuration(self, path: str) -> set[str]:
        return {path.replace("$<CONFIG>", name) for name in self.configurations.split(";")}

    def outputs(self) -> Outputs:
        usual = super().outputs()
        is_public = "PUBLIC" in self.request.given
        return usual._replace(
            # CMake lists these before it knows the language and the back end.
            suffixes=(*usual.suffixes, SOURCE, C_SOURCE, OBJECT),
            public_dir=f"{self.directory}/public/{self.target}" if is_public else "",
            is_in_archive=self.target_type == "STATIC_LIBRARY",
        )

    def other_outputs(self) -> list[str]:
        return [self.program] if self.program else []

    def toolchain(self) -> Toolchain:
        is_objects = self.target_type == "OBJECT_LIBRARY"
        return Toolchain(
            object_format=self.object_format,
            is_gnu=self.compiler == "gnu",
            preferred_backend=self.backend,
            no_object_because="an OBJECT library cannot hold a prebuilt object"
            if is_objects
            else "",
        )

    def read_probe(self) -> bytes:
        from .cmake_probe import machine_flags, probe_for_msvc, shared_probe

        # Other flags, such as -include, may not work alone. But we know only GCC's spellings.
        command, flags = self.compile_command, f"{self.directory_flags} {self.compile_flags}"
        if self.compiler != "gnu":
            command, flags = (
                command.replace("<FLAGS>", f"{self.directory_flags} <FLAGS>"),
                self.compile_flags,
            )
        return probe_for_msvc(self.msvc_machine) or shared_probe(
            command, machine_flags(flags, self.compile_options), self.cache_dir, self.state_dir
        )

    def begin(self) -> None:
        if self.announcement:
            print(self.announcement, flush=True)
        remove(self.stamp)
        force_full_link(self.program, self.object_dir)

    def finish(self) -> None:
        if not self.always_runs:
            stamps.write(self.stamp, self.state_dir)


def _read_request(path: str) -> str:
    text = read_text(path)
    if not text.endswith(_END):
        os.utime(path)  # which makes the next build reconfigure
        raise UserError(f"{path} was cut short", None, "build again, and CMake writes it anew")
    return text.removesuffix(_END) + "\n"


def _fill_in_platform(text: str) -> str:
    """For iOS, a target's path holds this variable, as only Xcode knows device from simulator."""
    return text.replace("${EFFECTIVE_PLATFORM_NAME}", os.environ.get("EFFECTIVE_PLATFORM_NAME", ""))


HOST = CMake
