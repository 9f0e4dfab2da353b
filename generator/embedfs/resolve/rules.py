"""Which entries walks and wildcards leave out by default, going by their names."""

from __future__ import annotations

from ..base.names import ANCHOR_LIST, OUR_DIRECTORY, OUTPUT_SUFFIXES, STATE
from ..base.stats import DIRECTORY

# Why an entry was left out, as `explain` says it.
HIDDEN = "dot or underscore"
EXCLUDED = "excluded"
SECRET = "secret"
LITTER = "litter"
VERSION_CONTROL = "version control"
BUILD_TREE = "build tree"
BUILD_OUTPUT = "build output"
EARLIER_BUILD = "made by an earlier build"
LINK_TO_EXCLUDED = "link to something excluded"
NOT_A_FILE = "not a regular file"

# All in lower case, since they match in any case. The runtime's overlay hides the first three too.
VERSION_CONTROL_NAMES = frozenset({".git", ".hg", ".svn", ".bzr"})
SECRET_NAMES = frozenset(
    {".env", ".netrc", ".npmrc", ".pypirc", ".htpasswd", ".git-credentials"}
    | {"id_rsa", "id_ecdsa", "id_ed25519"}
)
SECRET_DIRECTORIES = frozenset({".ssh", ".aws"})
_LITTER_NAMES = frozenset({".ds_store", "__macosx", "thumbs.db", "desktop.ini"})
_KNOWN_NAMES = VERSION_CONTROL_NAMES | SECRET_NAMES | SECRET_DIRECTORIES | _LITTER_NAMES

_BUILD_TREE_MARKERS = ("CMakeCache.txt", "meson-info")
_BUILD_TOOL_FILES = frozenset(
    {"CMakeFiles", "CMakeCache.txt", "Makefile", "cmake_install.cmake", "compile_commands.json"}
    | {"meson-info", "meson-logs", "meson-private", "meson-uninstalled"}
)


def is_version_control(name: str) -> bool:
    return name.casefold() in VERSION_CONTROL_NAMES


def guarded_name(name: str, may_be_directory: bool) -> str | None:
    """Why only a pattern that spells this name out takes it, even with `all:`; or None."""
    folded = name.casefold()
    if folded not in _KNOWN_NAMES and folded[0] not in ".#" and folded[-1] != "~":
        return None  # nearly every name ends here
    if folded in VERSION_CONTROL_NAMES:
        return VERSION_CONTROL
    if _is_litter(folded):
        return LITTER
    is_secret = folded in SECRET_NAMES or folded.startswith(".env.")
    return SECRET if is_secret or (may_be_directory and folded in SECRET_DIRECTORIES) else None


def _is_litter(name: str) -> bool:
    """What file managers, archivers and editors leave beside a file, often with its contents."""
    is_vim_swap = name[0] == "." and name[-4:-1] == ".sw" and "a" <= name[-1] <= "p"
    is_emacs_copy = len(name) > 1 and name[0] == name[-1] == "#"
    return (
        name in _LITTER_NAMES
        or name.startswith(("._", ".#"))
        or name.endswith("~")
        or is_vim_swap
        or is_emacs_copy
    )


def marks_a_build_tree(name: str) -> bool:
    """Whether this entry shows that CMake, Meson or `embedfs generate` writes in its directory."""
    return name in _BUILD_TREE_MARKERS or name.endswith(STATE)


def _stems(entries: dict[str, str]) -> list[str]:
    return [name.removesuffix(STATE) for name in entries if name.endswith(STATE)]


def build_outputs(entries: dict[str, str], is_in_the_build: bool) -> set[str]:
    """The names in a directory that embedfs wrote, for any set.

    In the build tree itself, CMake's and Meson's own files count too.
    """
    names = {stem + suffix for stem in _stems(entries) for suffix in OUTPUT_SUFFIXES}
    directories = [name for name, kind in entries.items() if kind == DIRECTORY]
    names.update([ANCHOR_LIST], (name for name in directories if name.endswith(OUR_DIRECTORY)))
    if is_in_the_build and any(
        name in ("CMakeFiles", "meson-info") or name.endswith(".p") for name in directories
    ):
        names.update(
            name
            for name in entries
            if name in _BUILD_TOOL_FILES
            or name.startswith(".ninja_")
            or name.endswith((".ninja", ".p"))
        )
    return names
