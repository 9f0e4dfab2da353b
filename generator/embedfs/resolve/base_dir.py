"""A group's base directory, and what a pattern means there."""

from __future__ import annotations

import os

from ..base.paths import is_inside, join
from ..base.record import Record
from ..base.stats import ABSENT, DIRECTORY
from ..request.patterns import BadPattern, escape_brackets, parse
from . import rules
from .exclusions import Exclusions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..request.model import Group, Pattern
    from ..request.patterns import Element
    from .disk import Disk


class Build(Record):
    """What the search must know of the build that it is part of, so as not to embed it."""

    root: str  # the top of the build tree; empty if there is none
    outputs: dict[str, str]  # the files that are made from the set: for each real path, the reason


class BaseDir:
    """What the searches for one group's patterns share."""

    def __init__(self, group: Group, disk: Disk, build: Build) -> None:
        self.path = disk.follow(group.base)
        self.exists = disk.kind(self.path) == DIRECTORY
        self.follows_symlinks = group.follows_symlinks
        self.disk = disk
        self.build = build
        self.exclusions = Exclusions([])
        self._outputs: dict[str, dict[str, str]] = {}

    def outputs_in(self, directory: str) -> dict[str, str]:
        """The names in a directory that a build wrote, each with the reason to leave it out."""
        if directory not in self._outputs:
            root, outputs = self.build
            names = rules.build_outputs(
                self.disk.scan(directory), bool(root) and is_inside(directory, root)
            )
            found = self._outputs[directory] = dict.fromkeys(names, rules.BUILD_OUTPUT)
            for path, reason in outputs.items():
                if os.path.dirname(path) == directory:
                    found[os.path.basename(path)] = reason
        return self._outputs[directory]

    def glob_of(self, glob: str, may_anchor: bool = False) -> str:
        """A glob as written, made relative to the base. With `may_anchor`, `/p` can mean `p`."""
        if os.path.isabs(glob) and glob[1:3] == ":\\":  # as Windows spells a path, with no escapes
            glob = glob.replace("\\", "/")
        if glob.startswith("/") or os.path.isabs(glob):
            glob = self._below_the_base(glob) or (glob.removeprefix("/") if may_anchor else glob)
        # Lists from file(GLOB) hold names such as [id].js, which must not be read as classes.
        is_plain = "[" in glob and not any(sign in glob for sign in "*?\\")
        return escape_brackets(glob) if is_plain and self._has(glob) else glob

    def parse(self, pattern: Pattern, glob: str) -> tuple[Element, ...]:
        try:
            return parse(glob)
        except BadPattern as problem:
            raise pattern.error(str(problem), *_syntax_advice(glob, self.path)) from None

    def _below_the_base(self, absolute: str) -> str | None:
        """The base may be spelt in any way, such as through a link."""
        parts = absolute.split("/")
        for count in range(1, len(parts) + 1):
            directory = "/".join(parts[:count]) + "/"
            is_usable = ".." not in parts[count:] and "\0" not in directory
            if is_usable and self.disk.follow(directory) == self.path:
                return "/".join(parts[count:]) or "**"
        return None

    def _has(self, path: str) -> bool:
        directory = self.path
        for name in path.split("/"):
            directory = self.disk.follow(directory)
            try:
                if self.disk.kind(directory) != DIRECTORY:
                    return False
                if self.disk.look_up(directory, name) == ABSENT:
                    return False
            except OSError:  # the search will report it
                return False
            directory = join(directory, name)
        return True


def _syntax_advice(glob: str, base: str) -> list[str]:
    parts = glob.split("/")
    if glob == "//":
        return ["in a .embed file a comment starts with #"]
    if ".." in parts or glob.startswith("/") or os.path.isabs(glob):
        return [
            f"a pattern stays inside its base directory, {base}: "
            "move the base with BASE_DIR or FROM, or take one file with FILE ... AS"
        ]
    if glob in (".", "./"):
        return ["write ** for everything in the base directory"]
    tidy = "/".join(part for part in parts if part not in ("", "."))
    if tidy and tidy != glob:
        return [f"write it as {tidy}"]
    if "[" in glob:
        return ["[ opens a class of characters; write [[] for the bracket itself"]
    return ["separate directories with /, on every system"] if "\\" in glob else []
