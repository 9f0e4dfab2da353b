"""The model behind the never-stale tests: random moves, and its own reading of the tree."""

import collections
import contextlib
import os
import random
import shutil
import signal
import subprocess
import time

from support import run
from support.trees import write_files

NAMES = ["a", "b.txt", "c d", "_u", ".h", "é", "x;y", "$v", "#n", "[i]", "q'\"", "k:|", "m.map"]


# A step that the build runs every time. It leaves an old date, so only its order can save us.
MAKE_INPUT = 'cd "$(dirname "$0")"; cmp -s attic/recipe t/made || cp -p attic/recipe t/made'


class Model:
    """The set is the folder `t`. With `is_generated`, the build itself makes `t/made`."""

    def __init__(self, project, backend, seed, is_generated=False):
        self.is_generated = is_generated
        self.counts = collections.Counter()  # of the builds that really were killed or overlapped
        self.project = project
        self.backend = backend
        self.rng = random.Random(seed)
        self.root = project.source / "t"
        self.attic = project.source / "attic"
        project.write({"t/keep": "keep", "attic/1": "one", "attic/2": "two"})
        project.write({"make.sh": MAKE_INPUT, "attic/recipe": "first"})
        self.change_call()

    def entries(self, test):
        paths = self.root.rglob("*")
        return sorted(path for path in paths if test(path) and path.name not in ("keep", "made"))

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
        keywords = (
            f"BACKEND {self.backend} PATTERNS {'all:' * self.hidden}t"
            + " EXCLUDE **/*.map" * self.no_maps
            + " PREFIX p" * prefixed
            + " PRECOMPRESS gzip" * packed
        )
        self.project.app(keywords)
        if self.project.system == "make" and self.backend == "incbin":
            # Under Make the shared check serves only projects that have several sets.
            self.project.app(f"{keywords})\nembed_resources(app NAME other PATTERNS make.sh")
        elif self.is_generated and self.project.system == "meson":
            self.project.meson(
                "gen = custom_target(output: 'never', command: ['sh', files('make.sh')],\n"
                "  build_always_stale: true)\n"
                "executable('app', 'main.cpp', dependencies: dependency('embedfs'), sources:\n"
                "  custom_target(\n"
                "    output: ['assets.embed.hpp', 'assets.embed.cpp', 'assets.embed.o'],\n"
                "    depfile: 'assets.embed.d', depends: gen,\n"
                f"    command: [embedfs.get_variable('embed_command'), {keywords.split()}]))"
            )
        elif self.is_generated:
            order = self.rng.choice([" DEPENDS gen)", ")\nadd_dependencies(app gen)"])
            self.project.cmake(
                "add_custom_target(gen COMMAND sh ${CMAKE_SOURCE_DIR}/make.sh)\n"
                f"add_executable(app main.cpp)\nembed_resources(app NAME assets {keywords}{order}"
            )

    def edit_a_generated_input(self):
        (self.attic / "recipe").write_bytes(self.content())
        os.utime(self.attic / "recipe", (10**9, 10**9))

    def unpack_an_archive(self):
        """Replaces a file at the same size and adds one. Files and directories get one date."""
        old, new = self.pick_file(), self.free_name()
        files = {new.relative_to(self.project.source): self.content()}
        if old:
            files[old.relative_to(self.project.source)] = self.rng.randbytes(old.stat().st_size)
        now = int(time.time())
        date = self.rng.choice([10**9, int((old or new.parent).stat().st_mtime), now + 10**5])
        staging, archive = self.attic / "staging", self.attic / "t.tar"
        write_files(staging, files)
        run("tar", "-C", staging, f"--mtime=@{date}", "-cf", archive, "t")
        run("tar", "-C", self.project.source, "--overwrite", "-xf", archive)
        shutil.rmtree(staging)

    def pick_state(self):
        """One of our files in the build tree. Each folder is as likely as any other."""
        by_folder = collections.defaultdict(list)
        for path in sorted(self.project.our_files()):
            if "/CMakeFiles/app.dir/" not in path:  # the compiler's
                by_folder[os.path.dirname(path)].append(path)
        return self.rng.choice(self.rng.choice(list(by_folder.values())))

    def delete_state(self):
        path = self.pick_state()
        folder = os.path.dirname(path)
        is_whole = folder.endswith((".state", "stamps", "probes")) and self.rng.random() < 0.3
        shutil.rmtree(folder) if is_whole else os.unlink(path)

    def damage_state(self):
        with open(self.pick_state(), "r+b") as file:
            at = self.rng.randint(0, file.seek(0, os.SEEK_END))
            if self.rng.random() < 0.5:
                file.truncate(at)
            else:
                file.seek(at)
                file.write(self.rng.randbytes(8))

    def change(self):
        actions = [
            *[self.add] * 2,
            *(self.add_directory, self.edit_at_same_size, self.edit, self.remove, self.rename),
            *(self.move_an_old_file_over, self.swap_file_and_directory, self.link_or_retarget),
            *(self.edit_a_links_target, self.unpack_an_archive, self.remove),
            *(self.delete_state, self.damage_state),
            *[self.edit_a_generated_input] * (3 * self.is_generated),
        ]
        action = self.change_call if self.rng.random() < 0.03 else self.rng.choice(actions)
        action()
        return action.__name__

    def expected(self):
        def is_taken(name):
            return (self.hidden or name[0] not in "._") and not (self.no_maps and ".map" in name)

        paths = (path.relative_to(self.project.source) for path in self.root.rglob("*"))
        files = {
            f"{self.prefix}{path}": (self.project.source / path).read_bytes()
            for path in paths
            if (self.project.source / path).is_file() and all(map(is_taken, path.parts))
        }
        made = {f"{self.prefix}t/made": (self.attic / "recipe").read_bytes()}
        return {**files, **made} if self.is_generated else files

    def start_a_build(self):
        return subprocess.Popen(
            self.project.build_command(),
            env=self.project.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def kill_a_build(self):
        """Kills the build tool with an interrupt, or our generator outright.

        A tool or linker that is killed outright can leave a broken file of its own behind.
        """
        delay, outright = self.rng.random() * 0.02, self.rng.random() < 0.7
        build = self.start_a_build()
        if generator := wait_for_generator(build):
            time.sleep(delay)
            with contextlib.suppress(ProcessLookupError):
                if outright:
                    os.kill(generator, signal.SIGKILL)
                else:
                    os.killpg(build.pid, signal.SIGINT)
        was_killed = wait_until_gone(build) != 0 and generator is not None
        self.counts["killed"] += was_killed
        return was_killed

    def overlap_two_builds(self):
        """While one build's generator is held still, a second build starts, and may be killed."""
        self.add()
        delay, is_killed = self.rng.random() * 0.02, self.rng.random() < 0.6
        first = self.start_a_build()
        if generator := wait_for_generator(first):
            time.sleep(delay)
            with contextlib.suppress(ProcessLookupError):
                os.kill(generator, signal.SIGSTOP)
            second = self.start_a_build()
            other = wait_for_generator(second)
            self.counts["overlapped"] += other is not None
            time.sleep(0.03)
            with contextlib.suppress(ProcessLookupError):
                if other and is_killed:
                    os.killpg(second.pid, signal.SIGINT)
            with contextlib.suppress(ProcessLookupError):
                os.kill(generator, signal.SIGCONT)
            wait_until_gone(second)
        wait_until_gone(first)


def wait_for_generator(build):
    """The id of the build's generator, or None if the build ends without one being seen."""
    while build.poll() is None:
        if generator := generator_below(build.pid):
            return generator
        time.sleep(0.002)
    return None


def wait_until_gone(build):
    status = build.wait(timeout=120)
    # `cmake --build` leaves at once, while the tool below it is still deleting its outputs.
    with contextlib.suppress(ProcessLookupError):
        for _ in range(1000):
            os.killpg(build.pid, 0)
            time.sleep(0.005)
    return status


def generator_below(process):
    """The id of the generator, if it runs among this process's descendants."""
    with contextlib.suppress(OSError):
        with open(f"/proc/{process}/cmdline", "rb") as file:
            if b"\0generate\0" in file.read():
                return process
        with open(f"/proc/{process}/task/{process}/children") as file:
            return next(filter(None, map(generator_below, map(int, file.read().split()))), None)
    return None
