"""Tells the build tool when to run the generator again."""

from __future__ import annotations

import os
import time
from hashlib import sha256

from .faults import Fault
from .outputs import Staged, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .job import Job
    from .watch import Signature

# Ninja's parser takes quadratic time, and past this many paths it costs more than a run that finds
# nothing to do.
MOST_PATHS = 12_000

# What Make, Ninja and CMake's depfile reader all take as part of a name. A space can be escaped.
_PLAIN = bytes(range(0x80, 0x100)) + (
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./+,@- "
)
_MOST_SLASHES = 50  # Ninja up to 1.11 stops for good at a path with more than 60 elements


def _awkward(paths: list[str]) -> list[str]:
    """Those that a depfile cannot name."""
    if os.name == "nt":
        return [path for path in paths if not _is_plain(os.path.splitdrive(path)[1])]
    # Nearly always there are none, and that can be seen without a loop.
    text = os.fsencode("\0".join(paths) + "\0")
    slashes = text.translate(None, _PLAIN.replace(b"/", b""))
    if slashes.strip(b"/\0") or b"/" * _MOST_SLASHES in slashes or b" \0" in text:
        return [path for path in paths if not _is_plain(path)]
    return []


def _is_plain(path: str) -> bool:
    return not (
        os.fsencode(path).translate(None, _PLAIN)
        or path.endswith(" ")
        or path.count("/") >= _MOST_SLASHES
    )


def write(job: Job, target: str, inputs: dict[str, Signature] | None, outputs: list[str]) -> None:
    """With None for `inputs`, every build runs us again."""
    options = job.options
    if options.caller == "meson":
        _claim(f"{options.depfile}.owner", target)
    # Ninja up to 1.11 dates a run by the inputs that it knew before it, and would run again for a
    # newly found one. This file is always known and has the newest input's date. While it is
    # missing, every build runs us.
    marker = job.state("newest")
    aliased = None
    if inputs is not None:
        newest = max(seen[1] for seen in inputs.values()) or 1  # to Ninja, 0 means missing
        if newest <= time.time_ns():  # a date in the future would hide every edit before it
            aliased = _with_aliases(job, list(inputs))
    if aliased is None:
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
    temporary = (
        f"{options.depfile}.new"
        if options.depfile and not options.outputs
        else job.state("depfile.new")
    )
    staged = Staged(options.depfile or job.output(".embed.d"), temporary)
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
    if os.path.splitdrive(path)[0].lower() != os.path.splitdrive(os.getcwd())[0].lower():
        return path
    return os.path.relpath(path).replace(os.sep, "/")


def _with_aliases(job: Job, paths: list[str]) -> list[str] | None:
    """Names each awkward path through a symbolic link. Gives None where none can be made."""
    awkward = set(_awkward(paths))
    # In the build tree a path can be the name of a target, and then of one that depends on us. Such
    # a cycle would outlast its cause, since it stops the build that would rewrite the depfile.
    if job.build_root and os.name == "posix":
        inside = job.build_root + "/"
        awkward.update(path for path in paths if path.startswith(inside))
    if not awkward:
        return paths
    folder = job.state("links")
    relative_folder = _own_path(folder)
    links: dict[str, str] = {}

    def alias(target: str) -> str:
        if target not in links:
            links[target] = sha256(os.fsencode(target)).hexdigest()[:20]
        return f"{relative_folder}/{links[target]}"

    aliased = []
    for path in paths:
        directory, _, name = path.rpartition("/")
        if path in awkward and _is_plain(name):
            aliased.append(f"{alias(directory)}/{name}")
        else:
            aliased.append(alias(path) if path in awkward else path)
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
    return aliased if os.name == "posix" else None
