"""A property test on the binary's own bytes: what was meant goes in, and nothing else."""

import os
import random
import re
import shutil

import pytest
from consumers import documented
from support import LAUNCH, ROOT, run
from support.generator import call
from support.project import DUMP_ASSETS
from support.trees import write_files

PLAIN = ["a.txt", "b.js", "c d", "[id].js", "é", "x.map", "Y.MAP"]
FOLDERS = ["sub", "drafts", "[slug]", "lib", "_next", ".well-known", ".ssh", ".Git", "__MACOSX"]
NEVER = [".env", ".ENV.local", "id_rsa", "id_rsa~", "#.env#", ".a.txt.swp", "Thumbs.db", "._a.txt"]
NEVER_FOLDERS = {".ssh", ".Git", "__MACOSX"}
KEY = "-----BEGIN RSA PRIVATE KEY-----\n"


class Planting:
    """A random tree below `t`, in which each file holds a marker of its own, and a call for it."""

    def __init__(self, base, rng):
        self.base, self.rng = base, rng
        self.markers = {}
        self.plant("t", 0)
        self.keys = set(rng.sample(sorted(self.markers), rng.random() < 0.15))
        write_files(base, {p: KEY * (p in self.keys) + m for p, m in self.markers.items()})
        self.entries = sorted(str(path.relative_to(base)) for path in (base / "t").rglob("*"))
        for number in range(rng.randint(0, 3)):
            (base / f"t/link{number}").symlink_to(base / rng.choice(self.entries))
        self.takes_hidden = rng.random() < 0.5
        self.meant_paths, self.meant_maps, self.excludes = [], False, []
        for _ in range(rng.randint(0, 3)):
            self.exclude()

    def plant(self, folder, depth):
        for name in self.rng.sample(PLAIN, 3) + self.rng.sample(NEVER, 1):
            self.markers[f"{folder}/{name}"] = f"MARK{self.rng.getrandbits(64):016x}"
        for name in self.rng.sample(FOLDERS, [3, 1, 0][depth]):
            self.plant(f"{folder}/{name}", depth + 1)

    def exclude(self):
        """Picks something to leave out, and writes it rightly or with a slip."""
        if self.rng.random() < 0.3:
            self.meant_maps = True
            forms = [["**/*.map", "**/*.MAP"]] * 3 + [["*.map"], ["**/*.map"], ["**/*.{map,MAP}"]]
            self.excludes += self.rng.choice(forms)
            return
        path = self.rng.choice(self.entries)
        self.meant_paths.append(path)
        right = [path, f"/{path}", f"{self.base}/{path}"]
        slips = [path.replace("/", "\\"), path.replace("t/", "T/", 1), f"nothing;{path}"]
        self.excludes.append(self.rng.choice(right * 3 + slips))

    def must_stay_out(self, path):
        names = path.split("/")
        return (
            path in self.keys
            or names[-1] in NEVER
            or bool(NEVER_FOLDERS.intersection(names))
            or any(f"{path}/".startswith(f"{meant}/") for meant in self.meant_paths)
            or (self.meant_maps and path.lower().endswith(".map"))
        )

    def words(self):
        return ["PATTERNS", "all:" * self.takes_hidden + "t", "EXCLUDE", *self.excludes]


def is_named(path, messages):
    """Whether a message names the file, or a directory that holds it."""
    names = path.split("/")
    folders = ("/".join(names[:count]) for count in range(2, len(names) + 1))
    return any(re.search(f" {re.escape(each)}[,: ]", messages) for each in folders)


def test_no_marker_that_should_be_out_is_in_and_no_other_is_missing_in_silence(tmp_path):
    write_files(tmp_path, {"main.cpp": DUMP_ASSETS, "probe.cpp": ""})
    compile_ = ["g++", "-std=c++17", "-c", f"-I{ROOT}/runtime", f"-I{ROOT}/tests/support", "-Iout"]
    run(*compile_, "probe.cpp", cwd=tmp_path)
    base, rng, built, refused = tmp_path / "base", random.Random(12), 0, 0
    for _ in range(120):
        shutil.rmtree(base, ignore_errors=True)
        planting = Planting(base, rng)
        options = ["--output-dir", "../out", "--probe", "../probe.o"]
        status, _, said = call(base, "generate", *options, *planting.words())
        if status:
            refused += 1
            errors = re.findall("error: (.*)", said)
            assert all(re.search("does not leave out|holds a private key", e) for e in errors), said
            continue
        if not built:
            run(*compile_, "main.cpp", "out/assets.embed.cpp", cwd=tmp_path)
        built += 1
        run("g++", "-fuse-ld=gold", "main.o", "assets.embed.o", "out/assets.embed.o", cwd=tmp_path)
        program = (tmp_path / "a.out").read_bytes()
        notes = call(base, "explain", *planting.words())[2]  # a build says each only once
        for path, marker in planting.markers.items():
            if planting.must_stay_out(path):
                assert marker.encode() not in program, (path, planting.words())
            else:
                assert marker.encode() in program or is_named(path, notes), (path, notes)
    assert built > 60 and refused > 10


@pytest.mark.parametrize("program", ["out/app", "app"])
def test_the_documented_makefile_never_embeds_its_own_program(project, program):
    makefile = documented("install.md", "pkg-config").replace("PATTERNS data", "PATTERNS '**'")
    makefile = makefile.replace("$(shell pkg-config --variable=generator embedfs)", str(LAUNCH))
    makefile = makefile.replace("$(shell pkg-config --cflags embedfs)", f"-I{ROOT}/runtime")
    project.write({"Makefile": makefile.replace("out/app", program), "main.cpp": DUMP_ASSETS})
    project.write({"secret": "WITHDRAWN"}).command("make", "-C", project.source)
    os.unlink(project.source / "secret")
    for _ in range(2):
        project.command("make", "-C", project.source)
        assert b"WITHDRAWN" not in (project.source / program).read_bytes()
    assert run(project.source / program).split()[::2] == ["Makefile", "dump.hpp", "main.cpp"]
