"""What the build system tells the generator, as opposed to what the user wrote in a call."""

from __future__ import annotations

from .faults import Fault, from_os_error

HELP = """\
  --output-dir DIR   where to write (default: the current directory)
  --source-dir DIR   what relative paths start from (default: the current directory)
  --target NAME      the program or library that the set is for; keeps its symbols apart
  --probe FILE       any object from your compiler, built without LTO; enables the object back end
  --backend NAME     object, incbin or literal (default: the fastest that works)
  --compiler other   for MSVC and others with no .incbin, and a limit on string literals
  --depfile FILE     where to write make rules (default: NAME.embed.d in the output directory)
  --cache-dir=DIR    where Python may keep the generator's bytecode, to start faster
"""


class Options:
    output_dir = "."
    source_dir: str | None = None
    target: str | None = None
    probe: str | None = None
    backend = "auto"
    compiler = "gnu"
    depfile: str | None = None
    cache_dir: str | None = None

    # Only cmake/ and meson/ pass the rest.
    caller = "make"  # or cmake, meson (a generator) or meson-command (a custom_target)
    origin: str | None = None  # the file that holds the call
    project = ""
    target_type = ""  # in CMake's words
    target_file = ""
    known_targets = ""  # those among the words
    wiring: str | None = None  # what Job.wiring() was while CMake configured
    call_number = ""  # among the target's calls
    private_dir: str | None = None  # Meson's for the target; outputs may lie below it
    source_root: str | None = None
    build_root: str | None = None
    binary_dir = ""  # the calling directory's
    format: str | None = None  # of objects, where it is known before the probe is built
    jinja_path = ""
    tool = "make"  # what reads the depfile: make, ninja, cmake-make, or none
    merged_depends: str | None = None  # CMake's copy of the depfile under Make
    always = ""  # holds a 1 if an input comes from a step that the depfile cannot see

    def __init__(self, arguments: list[str]) -> None:
        """Options come first; `words` is the rest. `@FILE` reads arguments from a file."""
        self.outputs: list[str] = []  # those that Meson was told of
        rest = [each for argument in arguments[:1] for each in _expand(argument)] + arguments[1:]
        self.arguments = rest.copy()
        rest.reverse()
        while rest and rest[-1].startswith("--") and (argument := rest.pop()) != "--":
            name, has_value, value = argument.partition("=")
            attribute = name[2:].replace("-", "_")
            if attribute == "outputs":
                while rest and not rest[-1].startswith("--"):
                    self.outputs.append(rest.pop())
            elif attribute.startswith("_") or not hasattr(Options, attribute):
                raise Fault(f"unknown option {name}", None, "embedfs --help lists the options")
            elif not has_value and not rest:
                raise Fault(f"{name} needs a value")
            else:
                setattr(self, attribute, value if has_value else rest.pop())
        self.words = rest[::-1]


def _expand(argument: str) -> list[str]:
    """One argument a line, after `=`; or after `?`, where a generator expression made the line.

    Such an expression gives a list, of any length.
    """
    if not argument.startswith("@"):
        return [argument]
    try:
        with open(argument[1:], encoding="utf-8", errors="surrogateescape") as file:
            lines = file.read().split("\n")
    except OSError as error:
        raise from_os_error("read", argument[1:], error) from None
    return [
        word
        for line in lines
        for word in ([line[1:]] if line[:1] == "=" else filter(None, line[1:].split(";")))
    ]
