"""What the tests of the ways in share."""

import re
import shutil

from support import ROOT, run
from support.project import DUMP_ASSETS

# Every byte value, an empty file, and a name that no depfile can spell as it is.
FILES = {"data/all.bin": bytes(range(256)) * 3, "data/empty": b"", "data/a b/é[1].txt": b"text\n"}
BACKENDS = ("object", "incbin", "literal")

# Far quicker to compile than dump.hpp.
PRINT_STRING = """\
#include "{header}.embed.hpp"
{export}void {function}() {{ std::printf("%s\\n", embedded::{name}().data()); }}
"""


def printer(function, name="assets", header=None, export=""):
    """A source whose `function` prints a TYPE string set."""
    return PRINT_STRING.format(function=function, name=name, header=header or name, export=export)


def caller(*functions):
    """A main() that calls each of these."""
    declarations = "".join(f"void {function}();\n" for function in functions)
    return f"{declarations}int main() {{ {' '.join(f'{each}();' for each in functions)} }}\n"


def documented(page, sign):
    """The one snippet of a page in docs/ that holds `sign`."""
    blocks = re.findall(r"```\w*\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    (block,) = (each for each in blocks if sign in each)
    return block


def copy_of_embedfs(folder):
    """The product as it is in the working tree, committed or not."""
    ignore = shutil.ignore_patterns("__pycache__", ".*_cache")
    for name in ("cmake", "docs", "generator", "meson", "runtime", "subprojects"):
        shutil.copytree(ROOT / name, folder / name, ignore=ignore)
    for name in ("CMakeLists.txt", "LICENSE", "meson.build", "meson_options.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


def git(folder, *words):
    settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    return run("git", "-C", folder, *(word for each in settings for word in ("-c", each)), *words)


def make_repository(folder):
    """Commits all that is in `folder`. Gives its URL and the commit."""
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-q", "-m", "Everything")
    return folder.as_uri(), git(folder, "rev-parse", "HEAD").strip()


def stay_offline(project):
    project.env["GIT_ALLOW_PROTOCOL"] = "file"
    return project


def expose_bytecode(project):
    """Python is then free to write where it likes, as on a user's machine."""
    project.env.pop("PYTHONDONTWRITEBYTECODE", None)
    return project


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def write_app(project, way_in=None):
    """A CMake program that carries FILES."""
    project.write({**FILES, "main.cpp": DUMP_ASSETS})
    body = "add_executable(app main.cpp)\nembed_resources(app NAME assets PATTERNS data)"
    return project.cmake(body, way_in=way_in)


def check_follows_edits(project, name="app"):
    """Builds a program that carries FILES, and then changes them in each way."""
    project.build()
    assert project.contents(name) == FILES
    assert project.steps() == set()
    changes = {"data/all.bin": bytes(reversed(FILES["data/all.bin"])), "data/a b/new": b"new"}
    project.write(changes)
    (project.source / "data/empty").unlink()
    assert project.steps() == {"embed", "link"}
    expected = {**FILES, **changes}
    del expected["data/empty"]
    assert project.contents(name) == expected
    assert project.steps() == set()
