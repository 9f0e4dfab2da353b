"""Starts the command that was asked for, and prints its errors."""

from __future__ import annotations

import gc
import io
import sys

from . import VERSION
from .base.errors import UserError, UserErrors, report

# Each is a module in commands/ with a function run(arguments). Only builds use the last three.
COMMANDS = ("generate", "explain", "list", "extract", "watch", "check", "configure", "link")

_USAGE = """\
usage: embedfs generate [OPTION]... KEYWORD VALUE...   write a set's object and sources
       embedfs generate [OPTION]... FILE.embed
       embedfs explain [--json] PATTERN... [KEYWORD VALUE...]   show what is embedded, and why
       embedfs explain [--json] FILE.embed
       embedfs list BINARY                             show what a built program carries
       embedfs extract BINARY DIR                      recover it
       embedfs watch BUILD_DIR                         keep LIVE sets current, until interrupted

The keywords are those of embed_resources(): PATTERNS, NAME, EXCLUDE, BASE_DIR and so on.

options:"""


def _dispatch(command: str, arguments: list[str]) -> None:
    if command in ("-h", "--help", "help") or arguments[:1] in (["-h"], ["--help"]):
        from .hosts.host import Host

        print(_USAGE, *Host.help_lines(), sep="\n")
    elif command == "--version":
        print("embedfs", VERSION)
    elif command in COMMANDS:
        __import__(f"embedfs.commands.{command}", fromlist=["run"]).run(arguments)
    else:
        problem = f"unknown command {command}" if command else "no command given"
        raise UserError(problem, None, "embedfs --help lists the commands")


def main(arguments: list[str]) -> int:
    gc.disable()  # nothing here makes cycles worth finding, and large sets make many tuples
    sys.setrecursionlimit(5000)  # a few frames for each level of the deepest tree
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments and arguments[0].startswith("--cache-dir="):  # for the launcher, with any command
        arguments = arguments[1:]
    try:
        _dispatch(arguments[0] if arguments else "", arguments[1:])
        sys.stdout.flush()
        return 0
    except UserErrors as several:
        errors = several.errors
    except UserError as error:
        errors = [error]
    except BrokenPipeError:
        return 1
    except OSError as error:
        errors = [
            UserError(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        ]
    except MemoryError:
        errors = [UserError("out of memory")]
    except KeyboardInterrupt:
        return 130
    for each in errors:
        report(each)
    sys.stderr.flush()
    sys.stdout.flush()
    return 1
