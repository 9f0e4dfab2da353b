"""A model test: random changes, killed builds, and an independent reading of the tree."""

import contextlib
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from support.project import Project

# `tests/run --all` with EMBEDFS_MODEL_STEPS set runs this many for each build tool and back end.
LONG_RUN = int(os.environ.get("EMBEDFS_MODEL_STEPS", "40"))
NAMES = ["a", "b.txt", "c d", "_u", ".h", "é", "x;y", "$v", "#n", "[i]", "q'\"", "k:|", "m.map"]


class Model:
    def __init__(self, project, backend, seed):
        self.project = project
        self.backend = backend
        self.rng = random.Random(seed)
        self.root = project.source / "t"
        self.attic = project.source / "attic"
        project.write({"t/keep": "keep", "attic/1": "one", "attic/2": "two"})
        self.change_call()

    def entries(self, test):
        return sorted(path for path in self.root.rglob("*") if test(path) and path.name != "keep")

    def pick(self, test):
        return self.rng.choice(self.entries(test) or [None])

    def free_name(self):
        folder = self.rng.choice([self.root, *self.entries(os.path.isdir)])
        free = [name for name in NAMES if not os.path.lexists(folder / name)]
        return folder / (self.rng.choice(free) if free else f"n{self.rng.getrandbits(32)}")

    def content(self):
        return self.rng.choice([b"", b"twin", b"text " * 40, self.rng.randbytes(70)])

    def pick_file(self):
        return self.pick(lambda path: path.is_file() and not path.is_symlink())

    def add(self):
        self.free_name().write_bytes(self.content())

    def add_directory(self):
        folder = self.free_name()
        folder.mkdir()
        if self.rng.random() < 0.7:
            (folder / "in").write_bytes(self.content())

    def edit_at_same_size(self):
        if path := self.pick_file():
            path.write_bytes(self.rng.randbytes(path.stat().st_size))

    def edit(self):
        if path := self.pick_file():
            path.write_bytes(self.content())

    def remove(self):
        if path := self.pick(os.path.lexists):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        return path

    def rename(self):
        path, new = self.pick(os.path.lexists), self.free_name()
        if path and path not in new.parents:
            path.rename(new)

    def move_an_old_file_over(self):
        if path := self.pick_file():
            (self.attic / "old").write_bytes(self.rng.randbytes(path.stat().st_size))
            os.utime(self.attic / "old", (10**9, 10**9))
            (self.attic / "old").rename(path)

    def swap_file_and_directory(self):
        if path := self.pick_file():
            path.unlink()
            path.mkdir()
            (path / "in").write_bytes(self.content())
        elif path := self.remove():
            path.write_bytes(self.content())

    def link_or_retarget(self):
        path = self.pick(os.path.islink) if self.rng.random() < 0.6 else None
        path = path or self.free_name()
        path.unlink(missing_ok=True)
        path.symlink_to(self.attic / self.rng.choice("12"))

    def edit_a_links_target(self):
        (self.attic / self.rng.choice("12")).write_bytes(self.content())

    def change_call(self):
        self.hidden, self.no_maps, prefixed, packed = (self.rng.random() < 0.4 for _ in range(4))
        self.prefix = "p/" * prefixed
        self.project.app(
            f"BACKEND {self.backend} PATTERNS {'all:' * self.hidden}t"
            + " EXCLUDE **/*.map" * self.no_maps
            + " PREFIX p" * prefixed
            + " PRECOMPRESS gzip" * packed
        )

    def delete_an_output(self):
        build = self.project.build_dir
        outputs = [*build.glob("app.*/assets.*"), *build.glob("app.*/assets.embed.state/*")]
        if outputs:
            path = self.rng.choice(sorted(outputs))
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def change(self):
        actions = [
            *[self.add] * 3,
            *(self.add_directory, self.edit_at_same_size, self.edit, self.remove, self.rename),
            *(self.move_an_old_file_over, self.swap_file_and_directory, self.link_or_retarget),
            *(self.edit_a_links_target, self.delete_an_output),
        ]
        action = self.change_call if self.rng.random() < 0.04 else self.rng.choice(actions)
        action()
        return action.__name__

    def expected(self):
        def is_taken(name):
            return (self.hidden or name[0] not in "._") and not (self.no_maps and ".map" in name)

        paths = (path.relative_to(self.project.source) for path in self.root.rglob("*"))
        return {
            f"{self.prefix}{path}": (self.project.source / path).read_bytes()
            for path in paths
            if (self.project.source / path).is_file() and all(map(is_taken, path.parts))
        }

    def kill_a_build(self):
        """Kills the build tool with an interrupt, or our generator outright.

        A tool or linker that is killed outright can leave a broken file of its own behind.
        """
        build = subprocess.Popen(
            self.project.build_command(),
            env=self.project.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        delay, outright = self.rng.random() * 0.03, self.rng.random() < 0.7
        while build.poll() is None and not (generator := generator_below(build.pid)):
            time.sleep(0.002)
        if build.poll() is None:
            time.sleep(delay)
            with contextlib.suppress(ProcessLookupError):
                if outright:
                    os.kill(generator, signal.SIGKILL)
                else:
                    os.killpg(build.pid, signal.SIGINT)
        status = build.wait(timeout=120)
        # `cmake --build` leaves at once, while the tool below it is still deleting its outputs.
        with contextlib.suppress(ProcessLookupError):
            for _ in range(1000):
                os.killpg(build.pid, 0)
                time.sleep(0.005)
        return status != 0


def generator_below(process):
    """The id of the generator, if it runs among this process's descendants."""
    with contextlib.suppress(OSError):
        with open(f"/proc/{process}/cmdline", "rb") as file:
            if b"\0generate\0" in file.read():
                return process
        with open(f"/proc/{process}/task/{process}/children") as file:
            return next(filter(None, map(generator_below, map(int, file.read().split()))), None)
    return None


def play(folder, system, backend, steps, tools=None):
    project = Project(folder, system, tools)
    model = Model(project, backend, f"{system} {backend} {steps}")
    project.build()
    history, killed = [], 0
    for _ in range(steps):
        history.append([model.change() for _ in range(model.rng.randint(1, 3))])
        if model.rng.random() < 0.25:
            killed += model.kill_a_build()
            history[-1] += ["kill", model.change()] if model.rng.random() < 0.5 else ["kill"]
        project.build()
        assert project.contents() == model.expected(), history[-3:]
        assert project.steps() == set(), history[-3:]
    print(f"{system} {backend}: {steps} steps, {killed} builds killed")


@pytest.mark.parametrize("backend", ["object", "incbin", "literal"])
@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_short_run(tmp_path, system, backend):
    play(tmp_path, system, backend, 12)


@pytest.mark.matrix
@pytest.mark.parametrize("backend", ["object", "incbin", "literal"])
@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_long_run(tmp_path, system, backend):
    play(
        tmp_path, system, backend, LONG_RUN, {"incbin": "newest", "literal": "oldest"}.get(backend)
    )
