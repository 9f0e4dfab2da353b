"""Random calls on a random tree, answered by the runtime and by Go's embed.FS."""

import json
import random
import subprocess

import pytest
from support import ROOT, TOOLS, run

PROGRAMS = ROOT / "tests/runtime/differential"
NAMES = ["a", "b", "ab", "a.b", "a-b", "a b", "a0", ".a", "_b", "é", "世界", "[a]", "a^", "!a"]
TERMS = [*"ab*?**.é-]^", "[ab]", "[^a]", "[a-é]", "[\\]a]", "\\[", "\\a", "[", "[a-]", "[]", "\\"]


def random_tree(rng, directory="tree", depth=0):
    files = {}
    for name in rng.sample(NAMES, rng.randint(1 if depth else 8, 8)):
        if depth < 3 and rng.random() < 0.4:
            files.update(random_tree(rng, f"{directory}/{name}", depth + 1))
        else:
            files[f"{directory}/{name}"] = "0123456789"[: rng.randint(0, 10)]
    return files


def random_pattern(rng):
    """Leaves out what docs/runtime.md lists as different: **, [!a], and "." or empty elements."""
    while True:
        elements = [
            "".join(rng.choices(TERMS, k=rng.randint(1, 3))) for _ in range(rng.randint(1, 3))
        ]
        elements = [rng.choice([element, "*", rng.choice(NAMES)]) for element in elements]
        if not {"**", ".", ".."} & set(elements):
            return "/".join(elements)


def random_case(rng, files):
    def some_path(below=""):
        names = rng.choice([path for path in files if path.startswith(below)])[len(below) :].split(
            "/"
        )
        return "/".join(names[: rng.randint(1, len(names))])

    def maybe_spoilt(path):
        spoilt = [
            ".",
            "",
            f"{path}/",
            f"/{path}",
            f"./{path}",
            f"{path}/..",
            f"{path}/x",
            path[:-1],
        ]
        return path if rng.random() < 0.8 else rng.choice(spoilt)

    # Go's glob does not work below a bracket.
    names = rng.choice([path for path in files if "[" not in path]).split("/")
    below = "".join(f"{name}/" for name in names[: rng.randrange(len(names))])
    path = some_path(below)
    file = rng.choice([each for each in files if each.startswith(below)])[len(below) :]
    seeks = [[rng.randint(-6, 6), rng.choice(["start", "current", "end"])] for _ in range(2)]
    op, args = rng.choice(
        [
            *[
                (op, [maybe_spoilt(path)])
                for op in ("read_file", "read_dir", "stat", "open", "walk")
            ],
            *[("glob", [random_pattern(rng)]) for _ in range(5)],
            ("open", [path, rng.randint(1, 5)]),
            ("walk", [".", rng.choice(["skip_dir", "skip_all"]), path]),
            ("sub", [maybe_spoilt(path), maybe_spoilt(rng.choice(NAMES))]),
            ("seek", [file, *seeks[0], *seeks[1]]),
            ("read_at", [file, rng.randint(-1, 11), rng.randint(1, 5)]),
            ("batches", [".", rng.randint(-1, 4)]),
        ]
    )
    return {"op": op, "args": args, **({"sub": below[:-1]} if below else {})}


def answers(program, cases):
    done = subprocess.run(
        [program], input=json.dumps(cases).encode(), capture_output=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.matrix
def test_the_runtime_answers_as_go_does(project):
    rng = random.Random(6)
    files = random_tree(rng)
    project.write({**files, "main.go": (PROGRAMS / "main.go").read_bytes()})
    project.cmake(
        f'add_executable(app "{PROGRAMS}/main.cpp")\n'
        "embed_resources(app NAME files PATTERNS all:tree)"
    ).build()
    env = {**project.env, "GOCACHE": str(TOOLS / "go-cache"), "CGO_ENABLED": "0"}
    run(
        TOOLS / "go/bin/go",
        "build",
        "-o",
        project.program("go"),
        "main.go",
        cwd=project.source,
        env=env,
    )

    cases = [random_case(rng, files) for _ in range(30_000)]
    ours, theirs = answers(project.program(), cases), answers(project.program("go"), cases)
    assert len(ours) == len(theirs) == len(cases)
    for case, answer in zip(cases, theirs):  # in Go, an open file knows nothing of sub()
        if "sub" in case and "error" in answer and case["op"] in ("open", "seek", "read_at"):
            whole = f" {case['sub']}/{case['args'][0]}"
            answer["error"] = answer["error"].replace(whole, f" {case['args'][0]}")
    assert sum(bool(answer.get("matches")) for answer in theirs) > 1000
    assert [each for each in zip(cases, ours, theirs) if each[1] != each[2]][:5] == []
