"""After any moves of the model, one plain build gives a binary that holds what is on disk."""

import os

import pytest
from model import Model
from support.project import Project

# `tests/run --all` runs this many steps for each build tool and variant.
LONG_RUN = int(os.environ.get("EMBEDFS_MODEL_STEPS", "40"))
SYSTEMS = ["ninja", "make", "meson"]
# The back end, whether the build makes an input, and the long run's tools.
VARIANTS = {
    "object": ("object", False, None),
    "generated": ("object", True, None),
    "incbin": ("incbin", False, "newest"),
    "literal": ("literal", False, "oldest"),
}


def play(project, backend, is_generated, steps):
    model = Model(project, backend, f"{project.system} {backend} {steps}", is_generated)
    project.build()
    history = []
    # A kill can come too late, so the run goes on until there have been some.
    while len(history) < steps or not (model.counts["killed"] and model.counts["overlapped"]):
        assert len(history) < steps + 100, f"only {model.counts}"
        history.append([model.change() for _ in range(model.rng.randint(1, 3))])
        if len(history) % 4 == 1:
            model.kill_a_build()
            history[-1] += ["kill", model.change()] if model.rng.random() < 0.5 else ["kill"]
        elif len(history) % 8 == 2:
            model.overlap_two_builds()
            history[-1].append("overlap")
        project.build()
        assert project.contents() == model.expected(), history[-3:]
        assert project.steps() == set(), history[-3:]
    print(f"{project.system} {backend}: {len(history)} steps, {dict(model.counts)}")
    return model.counts


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_short_run(tmp_path, system, variant):
    play(Project(tmp_path, system), *VARIANTS[variant][:2], steps=10)


@pytest.mark.matrix
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_long_run(tmp_path, system, variant):
    backend, is_generated, tools = VARIANTS[variant]
    counts = play(Project(tmp_path, system, tools), backend, is_generated, LONG_RUN)
    assert counts["killed"] >= LONG_RUN // 20
