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


def describe_self() -> "list[str]":
    """The real interpreter, since a launcher such as pyenv's costs more than a whole edit."""
    if sys.version_info < (3, 9):  # noqa: UP036
        return []
    try:
        import jinja2
        import markupsafe
    except Exception:  # a broken install is as good as none
        return [sys.executable]
    folders = [os.path.dirname(module.__path__[0]) for module in (jinja2, markupsafe)]
    return [sys.executable, *sorted(set(folders))]


def _describe_others() -> "list[list[str]]":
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
            found.append(os.fsdecode(answer).splitlines())
            if len(found[-1]) > 1:
                return found
    return found


def find() -> "tuple[str, list[str]]":
    """The first Python that has Jinja2 and its folders; failing that, the first new enough."""
    found = [describe_self()]
    if len(found[0]) < 2 and "--self" not in sys.argv:
        found += _describe_others()
    best = max(found, key=lambda lines: min(len(lines), 2))
    return (best[0], best[1:]) if best else ("", [])


if __name__ == "__main__":
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]  # our modules must not stand in for the standard library's
    python, jinja_folders = find()
    lines = [python, *jinja_folders] if python else []
    sys.stdout.buffer.write(os.fsencode("\n".join(lines).replace(os.sep, "/")))
    if not jinja_folders:
        sys.stderr.write(INSTALL_JINJA)
