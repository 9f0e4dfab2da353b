"""Random trees and patterns, judged by Go itself."""

import json
import os
import random

import pytest
from support import TOOLS, run
from support.generator import call
from support.trees import write_tree

# No name or pattern here meets a deviation, except D6, which is allowed for below.
NAMES = ["a", "b", "ab", "a.txt", "b.md", ".h", "_u", "a b", "A", "a-b", "x.y.z", "c1"]
PARTS = [*NAMES, *["*"] * 6, "?", "a*", "*.txt", "*b*", "[ab]", "[^a]*", "[a-c]?", "\\a", "?*?"]
RARE = ["", ".", "..", "[", "[]", "[a-]", "a\\", "[a/b]", "[b-a]", "*[", "[\\]]", "[^]"]


def random_tree(rng, prefix="", depth=0):
    tree = {"files": {}, "dirs": []}
    for name in rng.sample(NAMES, rng.randint(0 if depth else 5, 7 - depth)):
        if depth < 3 and rng.random() < 0.4:
            below = random_tree(rng, f"{prefix}{name}/", depth + 1)
            tree["files"].update(below["files"])
            tree["dirs"] += [prefix + name, *below["dirs"]]
        else:
            tree["files"][prefix + name] = name
    return tree


def random_pattern(rng):
    parts = [rng.choice(RARE if rng.random() < 0.04 else PARTS) for _ in range(rng.randint(0, 2))]
    return rng.choice(["", "all:"]) + "/".join(["t", *parts])


@pytest.mark.matrix
def test_agrees_with_go_list(tmp_path):
    rng = random.Random(2027)
    cases = {f"p{number}": random_pattern(rng) for number in range(2000)}
    (tmp_path / "go.mod").write_text("module oracle\n\ngo 1.26\n")
    for name, pattern in cases.items():
        write_tree(tmp_path / name / "t", random_tree(rng))
        source = f'package p\nimport "embed"\n//go:embed `{pattern}`\nvar f embed.FS\n'
        (tmp_path / name / "p.go").write_text(source)
    env = {**os.environ, "GOTOOLCHAIN": "local", "GOPROXY": "off", "GOCACHE": f"{tmp_path}/.c"}
    fields = "-json=Dir,EmbedFiles,Error"
    text = run(TOOLS / "go/bin/go", "list", "-e", fields, "./...", cwd=tmp_path, env=env)
    packages = json.loads("[" + text.replace("}\n{", "},{") + "]")
    assert len(packages) == len(cases)

    outcomes = set()
    for package in packages:
        pattern = cases[os.path.basename(package["Dir"])]
        status, out, err = call(package["Dir"], "explain", "--json", pattern)
        error = package.get("Error", {}).get("Err", "")
        if "contains no embeddable files" in error and set(pattern) & set("*?["):
            continue  # D6
        if "collision" in error:  # Go names the first pair of its own order
            assert "case-insensitive file name collision" in err, pattern
        elif error:
            assert err.splitlines()[:1] == [f"embedfs: error: {error}"], package["Dir"]
        else:
            assert status == 0, err
            ours = sorted(file["path"] for file in json.loads(out)["sets"][0]["files"])
            assert ours == package["EmbedFiles"], pattern
        outcomes.add(error.rpartition(": ")[2][:12])
    assert outcomes >= {"", "no matching ", "invalid patt", "contains no "}
