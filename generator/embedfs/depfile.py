"""Tells the build tool when to run the generator again."""

from __future__ import annotations

import os
from hashlib import sha256

from .faults import Fault
from .outputs import Staged, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .job import Job

# Ninja's parser takes quadratic time, and past this many paths it costs more than a run that finds
# nothing to do.
MOST_PATHS = 12_000

# What Make, Ninja and CMake's depfile reader all take as part of a name. A space can be escaped.
_PLAIN = bytes(range(0x80, 0x100)) + (
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./+,@- "
)


def _is_plain(path: str) -> bool:
    if os.name == "nt":
        path = os.path.splitdrive(path)[1]
    return not os.fsencode(path).translate(None, _PLAIN) and not path.endswith(" ")


def write(job: Job, target: str, inputs: list[str], outputs: list[str], newest: int | None) -> None:
    """`newest` is the latest mtime among the inputs, or None to have every build run us again."""
    options = job.options
    if options.caller == "meson":
        _claim(f"{options.depfile}.owner", target)
    # Ninja up to 1.11 dates a run by the inputs that it knew before it, and would run again for a
    # newly found one. This file is always known and has the newest input's date. While it is
    # missing, every build runs us.
    marker = job.state("newest")
    aliased = _with_aliases(job, inputs) if newest and len(inputs) <= MOST_PATHS else None
    if newest is None or aliased is None:
        remove(marker)
    else:
        os.close(os.open(marker, os.O_WRONLY | os.O_CREAT, 0o666))
        os.utime(marker, ns=(newest, newest))

    # Make does not know that we write these, so it would not miss one.
    own = [marker, *outputs] if options.tool != "ninja" else [marker]
    own = [_own_path(path) for path in own]
    if options.tool == "make":
        # A Makefile has them depend on the stamp, so under their usual names they would be a cycle.
        start = len(job.output_dir) + 1
        own[1:] = [f"{_own_path(job.state_dir)}/../{path[start:]}" for path in outputs]
    paths = [path.replace(" ", "\\ ") for path in (*own, *(aliased or []))]
    text = _own_path(target).replace(" ", "\\ ") + ": " + " \\\n ".join(paths) + "\n"
    if options.tool == "make":
        text += ":\n".join(paths) + ":\n"  # so that a deleted input is no error
        text += " ".join(paths[: len(own)]) + ": ;\n"  # or Make would compile our .cpp over our .o
    staged = Staged(options.depfile or job.output(".embed.d"), job.state("depfile.new"))
    with staged as out:
        out.write(os.fsencode(text))
    if staged.changed and options.merged_depends:
        # CMake 3.25 to 3.31 add to this file and never remove, so a deleted input would stay.
        remove(options.merged_depends)


def _claim(record: str, target: str) -> None:
    """Older Mesons give a/x.cpp and b/x.cpp one depfile, which would leave one of them stale."""
    with open(record, "a+b", buffering=0) as file:
        file.seek(0)
        if os.fsencode(target) not in file.read().split(b"\n"):
            file.write(os.fsencode(target + "\n"))
        file.seek(0)
        owners = os.fsdecode(file.read()).split("\n")
    for owner in owners:
        if owner != target and os.path.exists(owner):  # Meson deletes outputs that it has dropped
            note = "rename one of the two inputs, or use a newer Meson"
            raise Fault(f"this Meson makes {target} and {owner} share one depfile", None, note)


def _own_path(path: str) -> str:
    """Relative to the build directory, whose own path need not be plain."""
    return os.path.relpath(path).replace(os.sep, "/")


def _with_aliases(job: Job, paths: list[str]) -> list[str] | None:
    """Names each awkward path through a symbolic link. Gives None where none can be made."""
    folder = job.state("links")
    if (
        os.name == "posix"
        and _is_plain("/".join(paths) + "/")
        and " \0" not in "\0".join(paths + [""])
    ):
        return paths
    relative_folder = _own_path(folder)
    links: dict[str, str] = {}

    def alias(target: str) -> str:
        if target not in links:
            links[target] = sha256(os.fsencode(target)).hexdigest()[:20]
        return f"{relative_folder}/{links[target]}"

    aliased = []
    for path in paths:
        directory, _, name = path.rpartition("/")
        if _is_plain(path):
            aliased.append(path)
        else:
            aliased.append(f"{alias(directory)}/{name}" if _is_plain(name) else alias(path))
    try:
        os.makedirs(folder, exist_ok=True)
        present = set(os.listdir(folder))
        for name in present - set(links.values()):
            remove(f"{folder}/{name}")
        for target, name in links.items():
            if name not in present:
                os.symlink(target, f"{folder}/{name}")
    except OSError:
        return None
    # On Windows, build tools read a link's own date.
    return aliased if not links or os.name == "posix" else None
