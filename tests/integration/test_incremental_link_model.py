"""After any moves of the model, a build with the incremental link gives what a full link would."""

import os

import pytest
from linking import LinkedProject
from model import Model

# `tests/run --all` runs this many steps for each linker.
LONG_RUN = int(os.environ.get("EMBEDFS_MODEL_STEPS", "20"))
MAIN = (
    "void show();\nint extra();\nint other();\nint main() { show(); return extra() * other(); }\n"
)
SHOW = (
    '#include "assets.embed.hpp"\n#include "dump.hpp"\nvoid show() { dump(embedded::assets()); }\n'
)


class LinkModel(Model):
    """Also changes sources, flags and libraries, and grows the set past its room."""

    def __init__(self, project, seed, owner):
        self.owner = owner  # the target that has the set
        self.flags, self.kind = "", "STATIC"
        project.write({"main.cpp": MAIN, "show.cpp": SHOW})
        project.write(
            {f"{name}.cpp": f"int {name}() {{ return 0; }}" for name in ("extra", "other")}
        )
        super().__init__(project, "object", seed)

    def change_call(self):
        super().change_call()
        call = (self.project.source / "CMakeLists.txt").read_text().splitlines()[-1]
        self.call = call.replace("(app ", f"({self.owner} ")
        self.write_project()

    def write_project(self):
        self.project.cmake(
            "add_executable(app main.cpp other.cpp)\n"
            "add_library(art STATIC other.cpp)\n"
            f"add_library(extra {self.kind} extra.cpp)\n"
            f"target_sources({self.owner} PRIVATE show.cpp)\n"
            f"target_link_libraries(app art extra {self.flags})\n{self.call}"
        )

    def pick_state(self):
        while "/CMakeFiles/art.dir/" in (path := super().pick_state()):  # the compiler's
            pass
        return path

    def edit_a_source(self):
        name = self.rng.choice(["extra", "other"])
        text = f"int {name}_data = {self.rng.getrandbits(20)};\nint {name}() {{ return 0; }}"
        self.project.write({f"{name}.cpp": text})

    def change_flags(self):
        self.flags = self.rng.choice(["", "-s", "-Wl,--gc-sections", "-Wl,-z,now", "-no-pie", "m"])
        self.write_project()

    def change_a_library(self):
        self.kind = "SHARED" if self.kind == "STATIC" else "STATIC"
        self.write_project()

    def resize_a_large_file(self):
        """No other move takes this one away."""
        (self.root / "keep").write_bytes(self.rng.randbytes(self.rng.randrange(40_000)))

    def change(self):
        if self.rng.random() > 0.08:
            return super().change()
        moves = (
            self.edit_a_source,
            self.change_flags,
            self.change_a_library,
            self.resize_a_large_file,
        )
        move = self.rng.choice(moves)
        move()
        return move.__name__


def play(folder, system, linker, owner, steps):
    project = LinkedProject(folder, system, linker)
    model = LinkModel(project, f"{system} {linker} {steps}", owner)
    project.build()
    history, counts = [], model.counts
    for step in range(steps):
        expected = model.expected()
        history.append([])
        # Many moves touch only files that the set leaves out, and so test nothing here.
        while not history[-1] or model.expected() == expected:
            history[-1].append(model.change())
        if step == steps // 2:
            model.edit_a_source()
        links = set()
        if step % 8 == 1:
            (project.log / "links").write_text("")
            model.kill_a_build()
            links = set((project.log / "links").read_text().split())
        links |= project.links()
        assert project.contents() == model.expected(), history[-3:]
        project.check_equals_a_full_link()
        assert project.steps() == set(), history[-3:]
        counts["linked" if "app" in links else "patched"] += 1
    print(f"{system} {linker} {owner}: {steps} steps, {dict(counts)}")
    assert counts["patched"] > counts["linked"] > 0


def test_short_run(tmp_path):
    play(tmp_path, "ninja", "lld", "art", 12)


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("system", "linker", "owner"),
    [
        ("ninja", "bfd", "app"),
        ("make", "gold", "art"),
        ("make", "lld", "app"),
        ("ninja", "mold", "art"),
    ],
)
def test_long_run(tmp_path, system, linker, owner):
    play(tmp_path, system, linker, owner, LONG_RUN)
