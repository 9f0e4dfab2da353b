"""What the generator asks of the program that calls it, with the answers that most would give."""

from __future__ import annotations

import os

from ..base.errors import UserError, UserErrors
from ..base.names import BACKENDS, C_HEADER, CHECKED_HEADER, HEADER, STATE
from ..base.paths import join, real_path
from ..base.stats import file_stat
from ..emit.model import Outputs, Toolchain
from ..emit.probe import format_of
from ..request.identifiers import as_identifier
from ..request.keywords import KEYWORDS, check_fits_c, check_for_misspelt_keywords, read_calls
from ..request.model import Call, Word
from .options import Option, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..base.errors import Place
    from ..request.locate import Locator
    from ..request.model import Request


def open_hosts(arguments: list[str]) -> Sequence[Host]:
    """`--host=NAME`, given first, picks the class HOST of hosts/NAME.py. One host is one set."""
    name = "make"
    if arguments and arguments[0].startswith("--host="):
        name, arguments = arguments[0].removeprefix("--host="), arguments[1:]
    is_ours = name.isidentifier() and os.path.exists(f"{os.path.dirname(__file__)}/{name}.py")
    module = is_ours and __import__(f"embedfs.hosts.{name}", fromlist=["HOST"])
    kind: type[Host] | None = getattr(module, "HOST", None)
    if kind is None:
        raise UserError(f"unknown host {name}")
    return kind.open(arguments)


class Host(Options):
    """One request from one build system.

    Use it in a `with` statement, which gives errors the place where their word was written. Call
    read_request() first: the names of the outputs depend on it.
    """

    output_dir = Option("DIR", "where to write (default: the current directory)", ".")
    source_dir = Option(
        "DIR", "what relative paths start from (default: the current directory)", "."
    )
    target = Option("NAME", "the program or library that the set is for; keeps its symbols apart")
    probe = Option("FILE", "any object from your compiler, built without LTO; enables `object`")
    backend = Option("NAME", "the preferred back end", "auto", ("auto", *BACKENDS))
    compiler = Option(
        "KIND", "gnu has .incbin and long strings, unlike MSVC", "gnu", ("gnu", "other")
    )
    language = Option("NAME", "the language of the source to write", "c++", ("c++", "c"))
    depfile = Option("FILE", "where to write make rules (default: NAME.embed.d with the outputs)")
    cache_dir = Option("DIR", "where to keep the generator's bytecode, to start faster")
    project = Option()
    origin = Option()  # the build file that holds the call
    build_root = Option()
    jinja_path = Option()
    no_incremental_link_because = Option(default="only CMake offers it")  # empty if it works

    # The keywords that this host cannot honour, each with its error.
    refused: dict[str, str] = {}
    cxx_advice = "leave out --language c"  # for a keyword that C cannot serve

    def __init__(self, arguments: Sequence[str]) -> None:
        super().__init__(arguments)
        self.embed_file = ""
        self._locator: Locator | None = None

    @classmethod
    def open(cls, arguments: list[str]) -> Sequence[Host]:
        return [cls(arguments)]

    # The request

    def allow_bare_patterns(self) -> None:
        """`explain assets` means `explain PATTERNS assets`."""
        is_a_file = len(self.words) == 1 and self.words[0].lower().endswith(".embed")
        if self.words and self.words[0] not in KEYWORDS and not is_a_file:
            self.words.insert(0, "PATTERNS")

    def names_embed_file(self) -> bool:
        return len(self.words) == 1 and self.words[0].endswith(".embed")

    def read_calls(self) -> list[Call]:
        if self.names_embed_file():
            from ..request.words import read_embed_file

            self.embed_file = self.words[0]
            source_dir = real_path(os.path.dirname(self.embed_file))
            return [Call(read_embed_file(self.embed_file), source_dir)]
        words = [Word._make((word, number)) for number, word in enumerate(self.words)]
        return [Call(words, real_path(self.source_dir))]

    def read_request(self) -> Request:
        self.calls = self.read_calls()
        self.request = read_calls(self.calls, self.default_name())
        for keyword, problem in (_NOT_IN_EMBED_FILES if self.embed_file else self.refused).items():
            if keyword in self.request.given:
                raise UserError(problem, self.request.given[keyword])
        if self.language == "c":
            check_fits_c(self.request, self.cxx_advice)
        self.stem = self.choose_stem()
        self.move_to(self.output_directory())
        return self.request

    def check_spelling(self) -> None:
        check_for_misspelt_keywords(self.calls[0])

    def request_key(self) -> str:
        """All that the outputs depend on, apart from what the search finds."""
        calls = [(call.source_dir, call.words) for call in self.calls]
        probe = self.probe and file_stat(real_path(self.probe))
        return ascii((os.getcwd(), self.directory, self.values, calls, probe))

    # The names of the outputs

    def default_name(self) -> str:
        return os.path.splitext(os.path.basename(self.embed_file))[0] or self.target

    def choose_stem(self) -> str:
        is_named_by_file = self.embed_file and "NAME" not in self.request.given
        return self.default_name() if is_named_by_file else self.request.spec.name

    def output_directory(self) -> str:
        return self.output_dir

    def move_to(self, directory: str) -> None:
        self.directory = real_path(directory)
        self.state_dir = self.output(STATE)

    def output(self, suffix: str) -> str:
        return join(self.directory, self.stem + suffix)

    def owner(self) -> str:
        """Tells this set from one of the same name in another library."""
        return self.target

    def outputs(self) -> Outputs:
        from hashlib import sha256

        parts = self.project, self.owner(), self.stem, *self.request.spec.namespaces
        words = "_".join(filter(None, as_identifier(self.stem).split("_"))) or "set"
        suffix = sha256(os.fsencode("\0".join(parts))).hexdigest()[:12]
        return Outputs(
            directory=self.directory,
            stem=self.stem,
            state_dir=self.state_dir,
            identity=f"embedfs_{words}_{suffix}",
            suffixes=(HEADER, C_HEADER, CHECKED_HEADER),
            public_dir="",
            forwards_from="",
            is_in_archive=False,
        )

    def build_tree(self) -> str:
        return self.build_root and real_path(self.build_root)

    def watched_tree(self) -> str:
        """The directory that `embedfs watch` takes to find this set."""
        return self.build_tree() or self.directory

    def other_outputs(self) -> list[str]:
        """Files that are made from the set under names of the user's choice."""
        return [self.depfile] if self.depfile else []

    # The toolchain

    def read_probe(self) -> bytes:
        with open(self.probe, "rb") as file:
            return file.read()

    def toolchain(self) -> Toolchain:
        # With no probe, any format that .incbin can serve will do.
        return Toolchain(
            object_format=format_of(self.read_probe()) if self.probe else "elf",
            is_gnu=self.compiler == "gnu",
            preferred_backend=self.backend,
            no_object_because="" if self.probe else "no --probe was given",
        )

    def spare_object(self) -> bytes:
        """What to write as the object if the build expects one, but the back end makes none."""
        return b""

    # Telling the build tool

    def begin(self) -> None:
        """Called before any output is written. From here on, a killed run must be made again."""

    def finish(self) -> None:
        """Called at the end of every run that succeeded, even if nothing had changed."""

    # The places of errors

    def locate(self, place: Place) -> list[str]:
        """Where to point. There are several places if calls cannot be told apart."""
        if isinstance(place, str):
            return [place]
        if self.embed_file:
            return [f"{self.embed_file}:1:1"]
        if not self.origin:
            return ["embedfs"]
        if self._locator is None:
            from ..request.locate import Locator

            self._locator = Locator(self.origin, self.target, self.words)
        return self._locator.places(place)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, raised: BaseException | None, trace: object) -> None:
        for error in raised.errors if isinstance(raised, UserErrors) else [raised]:
            if isinstance(error, UserError):
                error.place, *error.other_places = self.locate(error.place)


def meson_advice(where: str) -> dict[str, str]:
    return {
        "DEPENDS": f"{where} cannot take DEPENDS: use embed_command, with its target's depends:",
        "SOURCES": f"{where} cannot take SOURCES: use embed_directives.process('main.cpp')",
    }


_NOT_IN_EMBED_FILES = meson_advice("a .embed file")
