"""The command line."""

from __future__ import annotations

import gc
import io
import sys

from . import VERSION
from .faults import Fault, Faults, report
from .job import Job, locate, names_embed_file
from .options import HELP, Options
from .request import KEYWORDS

USAGE = f"""\
usage: embedfs generate [OPTION]... KEYWORD VALUE...   write a set's sources and its depfile
       embedfs generate [OPTION]... FILE.embed
       embedfs explain [--json] PATTERN... [KEYWORD VALUE...]   show what is embedded, and why
       embedfs explain [--json] FILE.embed
       embedfs list BINARY                             show what a built program carries
       embedfs extract BINARY DIR                      recover it

The keywords are those of embed_resources(): PATTERNS, NAME, EXCLUDE, BASE_DIR and so on.

options:
{HELP}"""


class _Invocation:
    """Holds the options in use, which are needed to say where a fault lies."""

    options = Options([])

    def start(self, arguments: list[str]) -> Job:
        self.options = Options(arguments)
        return Job(self.options)

    def start_with_bare_patterns(self, arguments: list[str]) -> Job:
        """`explain assets` means `explain PATTERNS assets`."""
        self.options = Options(arguments)
        words = self.options.words
        if words and words[0] not in KEYWORDS and not names_embed_file(words):
            words.insert(0, "PATTERNS")
        return Job(self.options)

    def run(self, command: str, arguments: list[str]) -> None:
        if command in ("list", "extract"):
            from . import recover

            recover.main(command, arguments)
        elif command in ("-h", "--help", "help") or arguments[:1] in (["-h"], ["--help"]):
            print(USAGE, end="")
        elif command == "--version":
            print("embedfs", VERSION)
        elif command == "generate":
            from .generate import generate

            generate(self.start(arguments))
        elif command == "configure":
            from .configure import configure

            configure(self.start(arguments))
        elif command == "explain":
            from .explain import explain

            explain(arguments, self.start_with_bare_patterns)
        else:
            problem = f"unknown command {command}" if command else "no command given"
            raise Fault(problem, None, "embedfs --help lists the commands")


def main(arguments: list[str]) -> int:
    gc.disable()  # nothing here makes cycles worth finding, and large sets make many tuples
    sys.setrecursionlimit(5000)  # a few frames for each level of the deepest tree
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The launcher has used this, and a request file must come first.
    if arguments[:1] and arguments[0].startswith("--cache-dir="):
        Options.cache_dir = arguments.pop(0).partition("=")[2]

    invocation = _Invocation()
    try:
        invocation.run(arguments[0] if arguments else "", arguments[1:])
        sys.stdout.flush()
        return 0
    except Faults as several:
        faults = several.faults
    except Fault as fault:
        faults = [fault]
    except BrokenPipeError:
        return 1
    except OSError as error:
        faults = [Fault(f"{error.filename}: {error.strerror}" if error.filename else str(error))]
    except MemoryError:
        faults = [Fault("out of memory")]
    except KeyboardInterrupt:
        return 130
    report(faults, lambda place: locate(invocation.options, place))
    sys.stderr.flush()
    sys.stdout.flush()
    return 1
