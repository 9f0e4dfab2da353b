"""A link command as CMake hands it to a launcher: what it writes, and what it may read."""

from __future__ import annotations

import os

from ..base.files import read_if_there

# What the compiler's driver or the linker looks up in the environment.
_VARIABLES = (
    *("PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "LIBRARY_PATH", "LD_LIBRARY_PATH"),
    *("LD_RUN_PATH", "LDEMULATION", "GNUTARGET", "SOURCE_DATE_EPOCH"),
)
_ONE_LETTER_OPTIONS = ("-L", "-l", "-B", "-T")  # whose value may follow with no space


class LinkCommand:
    """`words` start with the user's own launcher, if there is one."""

    def __init__(self, words: list[str], link_depends: list[str]) -> None:
        self.words = words
        self.link_depends = link_depends  # files that the project says the link reads
        self.output = _values(words, "-o")[-1] if "-o" in words[:-1] else ""
        environment = [os.environ.get(name) for name in _VARIABLES]
        self.key = ascii((os.getcwd(), words, link_depends, environment))


class Arguments:
    """The same taken apart, with those for the linker and those in response files."""

    def __init__(self, command: LinkCommand) -> None:
        self._command = command
        self.response_files: dict[str, bytes] = {}
        self._parts: list[str] = []
        self._add(command.words)

    def _add(self, words: list[str]) -> None:
        for word in words:
            if word.startswith("-Wl,"):
                self._add(word.split(",")[1:])
            elif word.startswith("@") and word[1:] not in self.response_files:
                self.response_files[word[1:]] = text = read_if_there(word[1:])
                self._add(_split(os.fsdecode(text)))
            elif word[:2] in _ONE_LETTER_OPTIONS and word[2:]:
                self._parts += word[:2], word[2:]
            elif word != "-Xlinker":
                self._parts += word.split("=", 1) if word.startswith("-") else [word]

    def values(self, option: str) -> list[str]:
        return _values(self._parts, option)

    def makes_library(self) -> bool:
        return "-shared" in self._parts

    def fixes_build_id(self) -> bool:
        return any(style.startswith("0x") for style in self.values("--build-id"))

    def possible_files(self, listed: set[str]) -> set[str]:
        """Paths that may matter, though they are not among those that the linker has `listed`.

        That list has no linker, and no library that would be found first if it were there. Some
        linkers also leave out files such as version scripts.
        """
        libraries = [
            file
            for name in self.values("-l")
            for file in ([name[1:]] if name[:1] == ":" else [f"lib{name}.so", f"lib{name}.a"])
        ]
        # The compiler and linker scripts ask for more, such as the C library.
        for name in map(os.path.basename, listed.difference(self._parts)):
            stem, suffix = os.path.splitext(name)
            libraries += [f"{stem}.so", f"{stem}.a"] if suffix in (".so", ".a") else [name]
        linkers = ["ld", *(f"ld.{name}" for name in self.values("-fuse-ld"))]
        searches = (
            (self.values("-B"), libraries + linkers),
            (self.values("-L") + os.environ.get("LIBRARY_PATH", "").split(":"), libraries),
            (os.environ.get("PATH", "").split(":"), linkers),
        )
        paths = {part for part in self._parts if not part.startswith(("-", "@"))}
        paths -= {self._command.output, *self.values("-soname"), *self.values("--dependency-file")}
        paths.update(self._command.link_depends)
        for directories, names in searches:
            paths.update(f"{each}/{name}" for each in directories if each for name in names)
        return paths


def _values(parts: list[str], option: str) -> list[str]:
    return [value for name, value in zip(parts, parts[1:]) if name == option]


def _split(text: str) -> list[str]:
    if not any(sign in text for sign in "\"'\\"):
        return text.split()
    import shlex

    try:
        return shlex.split(text)
    except ValueError:  # an open quote, which the linker will report
        return []


def listed_inputs(dependency_file: bytes) -> set[str]:
    """Every linker ends this file with an empty rule for each input. Only lld escapes the names."""
    rules = os.fsdecode(dependency_file).partition("\n\n")[2].split("\n")
    names = {rule[:-1] for rule in rules if rule.endswith(":")}
    return names | {n.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$") for n in names}
