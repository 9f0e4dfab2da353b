"""The runtime's includes run one way, so that a program compiles only the parts that it uses."""

import re

import pytest
from support import ROOT

RUNTIME = ROOT / "runtime/embedfs"

# A part's name, its headers, and the other parts that they may include. The first match counts.
PARTS = [
    ("http", r"http\.hpp|http/.*", {"core"}),
    ("overlay", r"overlay\.hpp|detail/overlay/.*", {"disk", "core"}),
    ("extract", r"extract\.hpp", {"disk", "core"}),
    ("temp_file", r"temp_file\.hpp", {"disk", "core"}),
    ("stream", r"stream\.hpp", {"core"}),
    ("disk", r"detail/disk/.*", {"core"}),
    ("generated", r"detail/generated/.*", {"core"}),
    ("core", r"(bytes|embed|entry|error|file|fs|path|result)\.hpp|c_api\.h|detail/core/.*", set()),
]
HEADERS = sorted(path for path in RUNTIME.rglob("*") if path.is_file())


def part_of(header):
    path = header.resolve().relative_to(RUNTIME).as_posix()
    for name, pattern, allowed in PARTS:
        if re.fullmatch(pattern, path):
            return name, allowed
    pytest.fail(f"{path} belongs to no part")


def test_includes_run_one_way():
    includes = [
        (header, RUNTIME / whole if whole else header.parent / relative)
        for header in HEADERS
        for relative, whole in re.findall(
            r'#\s*include (?:"(.+?)"|<embedfs/(.+?)>)', header.read_text(encoding="utf-8")
        )
    ]
    assert len(includes) > len(HEADERS)
    for header, included in includes:
        name, allowed = part_of(header)
        assert part_of(included)[0] in {name, *allowed}, f"{header} includes {included}"
