import json

import pytest
from support import ROOT
from support.generator import complaint, files_in, generate
from support.trees import write_tree

CORPUS = json.loads((ROOT / "tests/conformance/patterns.json").read_bytes())


@pytest.mark.parametrize("case", CORPUS["cases"], ids=lambda case: case["id"])
def test_pattern(case, tmp_path):
    base, out = tmp_path / "base", tmp_path / "out"
    write_tree(base, CORPUS["trees"][case["tree"]])
    words = ["TYPE", case["type"], "PATTERNS", *case["patterns"]]
    expected = case.get("embedfs", case["go"])
    if "error" in expected:
        first = complaint(base, out, *words).partition("embedfs: note: ")[0]
        assert first == f"embedfs: error: {expected['error']}\n"
    else:
        wanted = {path: (base / path).read_bytes() for path in expected["files"]}
        assert files_in(generate(base, out, *words)) == wanted
