"""Prints the Python that builds should use, then the folders that hold its Jinja2, one a line.

This runs on its own, under whichever Python 3 a build system found, which may be too old for the
generator. With --self, it considers only that interpreter. With --meson FILE, it answers in FILE.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

INSTALL_JINJA = (
    "sudo apt install python3-jinja2"
    if os.path.exists("/etc/debian_version")
    else "python3 -m pip install jinja2"
)


class Python:
    """An interpreter that is new enough, and the folders that hold its Jinja2, if it has one."""

    def __init__(self, program: str = "", *jinja_folders: str) -> None:
        self.program = program
        self.jinja_folders = list(jinja_folders)


def _this_python() -> Python:
    """The real interpreter, since a launcher such as pyenv's costs more than a whole edit."""
    if sys.version_info < (3, 9):  # noqa: UP036
        return Python()
    try:
        import jinja2
        import markupsafe
    except Exception:  # a broken install is as good as none
        return Python(sys.executable)
    folders = [os.path.dirname(module.__path__[0]) for module in (jinja2, markupsafe)]
    return Python(sys.executable, *sorted(set(folders)))


def _programs() -> "Iterator[str]":
    """What may be a Python: the usual names on PATH, and then those such as python3.11."""
    import glob
    import re
    import shutil

    if sys.flags.no_site:  # which hid this Python's own packages
        yield sys.executable
    folders = list(filter(None, os.get_exec_path()))
    for folder in folders:
        yield from filter(None, (shutil.which(name, path=folder) for name in ("python3", "python")))
    for folder in folders:
        for program in sorted(glob.glob(os.path.join(glob.escape(folder), "python3.*"))):
            if re.search(r"python3\.\d+(\.exe)?$", program):
                yield program


def _other_pythons() -> "list[Python]":
    """Up to the first that has Jinja2."""
    import subprocess

    found = []
    tried = set() if sys.flags.no_site else {sys.executable}
    for program in _programs():
        if program in tried:
            continue
        tried.add(program)
        command = [program, "-B", __file__, "--self"]
        try:
            answer = subprocess.check_output(command, stderr=subprocess.DEVNULL)
        except (OSError, subprocess.CalledProcessError):
            continue
        found.append(Python(*os.fsdecode(answer).splitlines()))
        if found[-1].jinja_folders:
            break
    return found


def find() -> Python:
    """The first Python that has Jinja2; failing that, the first that is new enough."""
    found = [_this_python()]
    if not found[0].jinja_folders and "--self" not in sys.argv:
        found += _other_pythons()
    return max(found, key=lambda python: (bool(python.jinja_folders), bool(python.program)))


def _write_for_meson(python: Python, path: str) -> None:
    """Meson may decode what we print by a Windows code page, but its keyval module reads UTF-8.

    Meson watches a program by its real path, so the build must use that one.
    """
    program = python.program and os.path.realpath(python.program)
    text = "program=" + program + "\njinja_path=" + "|".join(python.jinja_folders) + "\n"
    text = text.replace(os.sep, "/").replace("%", "%25").replace("#", "%23")  # starts a comment
    with open(path, "wb") as file:
        file.write(os.fsencode(text))


if __name__ == "__main__":
    best = find()
    if sys.argv[1:2] == ["--meson"]:
        _write_for_meson(best, sys.argv[2])
    else:
        lines = [best.program, *best.jinja_folders] if best.program else []
        sys.stdout.buffer.write(os.fsencode("\n".join(lines).replace(os.sep, "/")))
    if not best.jinja_folders:
        sys.stderr.write(INSTALL_JINJA)
