"""No text makes a regular expression of ours take more than linear time.

Each text is long enough that a quadratic reading would take minutes. So a child process with a
generous limit on its CPU time tells the two apart on any machine.
"""

import itertools
import random
import resource
import sys
from pathlib import Path

import pytest
from support import ROOT, run

HEAD = "#include <embedfs/embed.hpp>\n"
DIRECTIVE = "//embedfs:embed a\nextern const embedfs::fs v;\n"
PIECES = [
    *"{}\"'\\\n #;([<:/*=a",
    *("/*", "//", 'R"(', "[[", "::", "\\\n", "__attribute__((", "// embed ", "//embed"),
    *('#include "a.hpp"\n', "#pragma once\n", "#ifndef A\n", "#if ", "#endif\n", "#define A\n"),
    *("namespace ", "namespace a {", "inline ", "class ", "extern ", "module ", "A_NAMESPACE "),
    *("//embedfs:embed a\n", DIRECTIVE, "#[=[", "[=[", "'''", "url(", "_next"),
]
SIZE = 100_000


def texts(count):
    """A run of each piece, and of random pairs of them."""
    pairs = ["".join(pair) for pair in itertools.permutations(PIECES, 2)]
    for unit in PIECES + random.Random(count).sample(pairs, count):
        yield unit, unit * (SIZE // len(unit))


def read_all(reader, count, folder):
    from embedfs.request.directives import find_sets
    from embedfs.request.locate import Locator
    from embedfs.resolve.inspection import InspectionRules, inspect

    for unit, text in texts(count):
        print(reader, repr(unit), flush=True)
        used = resource.getrusage(resource.RUSAGE_SELF)
        resource.setrlimit(resource.RLIMIT_CPU, (int(used.ru_utime + used.ru_stime) + 6, -1))
        if reader == "scanner":
            find_sets(
                "m.cpp", f"{text}\n{HEAD}{{{DIRECTIVE}}}\n//embedfs:embed a\n{text}#endif", []
            )
            continue
        path = Path(folder, reader)
        path.write_text(text + " _x")
        if reader == "page.js":
            rules = InspectionRules(set(), set(), {"_x": ("_x", "**", None)}, {str(path)}, set())
            inspect([str(path)], rules, bool, str)
        else:
            Locator(str(path), "app", ["a"] * 10).places(3)


@pytest.mark.parametrize("pairs", [5, pytest.param(400, marks=pytest.mark.matrix)])
@pytest.mark.parametrize("reader", ["scanner", "CMakeLists.txt", "meson.build", "page.js"])
def test_reading_takes_linear_time(tmp_path, reader, pairs):
    paths = [str(ROOT / "generator"), str(ROOT / "tests"), str(Path(__file__).parent)]
    script = f"import sys; sys.path += {paths}; from {Path(__file__).stem} import read_all; "
    output = run(sys.executable, "-c", script + f"read_all{reader, pairs, str(tmp_path)}")
    assert len(output.splitlines()) == len(PIECES) + pairs
