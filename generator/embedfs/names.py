"""Which file names can be embedded, and which are left out by default."""

from __future__ import annotations

MOST_BYTES = 2_000_000_000
# Tables and padding may add this much, while offsets stay clear of 2^31.
MOST_IMAGE_BYTES = MOST_BYTES + 100_000_000
MOST_ENTRIES = 1_000_000
MOST_LEVELS = 256

VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".bzr"})
BUILD_TREE_MARKERS = ("CMakeCache.txt", "meson-info")
_TOOLS_FILES = frozenset(
    {"CMakeFiles", "CMakeCache.txt", "Makefile", "cmake_install.cmake", "compile_commands.json"}
    | {"meson-info", "meson-logs", "meson-private", "meson-uninstalled"}
)

_SECRETS = frozenset(
    {".env", ".netrc", ".npmrc", ".pypirc", ".htpasswd", ".git-credentials"}
    | {"id_rsa", "id_ecdsa", "id_ed25519"}
)
_SECRET_DIRECTORIES = frozenset({".ssh", ".aws"})


def looks_secret(name: str, may_be_directory: bool) -> bool:
    return (
        name in _SECRETS
        or name.startswith(".env.")
        or (may_be_directory and name in _SECRET_DIRECTORIES)
    )


def is_tools_file(name: str) -> bool:
    """For a name in a directory where CMake or Meson works."""
    return (
        name in _TOOLS_FILES
        or name.startswith(".ninja_")
        or name.endswith((".ninja", ".embedfs", ".embed.state", ".p"))
    )


def is_utf8(text: str) -> bool:
    """Python keeps bytes that are not UTF-8 as lone surrogates."""
    return text.isascii() or not any("\ud800" <= character <= "\udfff" for character in text)


def valid_name(name: str) -> bool:
    """UTF-8 with no control character or backslash."""
    if "\\" in name:
        return False
    return name.isprintable() or (
        is_utf8(name) and not any(c < " " or "\x7f" <= c <= "\x9f" for c in name)
    )


def valid_path(path: str) -> bool:
    return all(name not in ("", ".", "..") and valid_name(name) for name in path.split("/"))
