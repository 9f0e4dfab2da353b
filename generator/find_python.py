"""Prints the Python that builds should use, then the folders that hold its Jinja2, one a line.

This runs on its own, under whichever Python 3 a build system found, which may be too old for the
generator. With --self, it considers only that interpreter.
"""

import os
import sys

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


def _other_pythons() -> "list[Python]":
    """Those on PATH, up to the first that has Jinja2."""
    import shutil
    import subprocess

    found = []
    tried = {sys.executable}
    for folder in os.get_exec_path():
        for name in ("python3", "python"):
            program = shutil.which(name, path=folder) if folder else None
            if program is None or program in tried:
                continue
            tried.add(program)
            command = [program, "-B", __file__, "--self"]
            try:
                answer = subprocess.check_output(command, stderr=subprocess.DEVNULL)
            except (OSError, subprocess.CalledProcessError):
                continue
            found.append(Python(*os.fsdecode(answer).splitlines()))
            if found[-1].jinja_folders:
                return found
    return found


def find() -> Python:
    """The first Python that has Jinja2; failing that, the first that is new enough."""
    found = [_this_python()]
    if not found[0].jinja_folders and "--self" not in sys.argv:
        found += _other_pythons()
    return max(found, key=lambda python: (bool(python.jinja_folders), bool(python.program)))


if __name__ == "__main__":
    best = find()
    lines = [best.program, *best.jinja_folders] if best.program else []
    sys.stdout.buffer.write(os.fsencode("\n".join(lines).replace(os.sep, "/")))
    if not best.jinja_folders:
        sys.stderr.write(INSTALL_JINJA)
