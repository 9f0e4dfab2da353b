"""A large object is updated where it lies, and is still what a first run would write."""

import os
import random

import pytest
from embedfs.emit import object_file
from embedfs.emit.room import LABEL_SIZE, room_size
from embedfs.image import stretches
from support import run
from support.generator import call
from support.trees import write_files

DIRECTIVES = """\
#include <embedfs/embed.hpp>
//embedfs:embed d
extern const embedfs::fs files;
//embedfs:embed w
extern const embedfs::bytes writable;
"""


@pytest.fixture
def generate(tmp_path, monkeypatch):
    """Gives the object that a run leaves in a folder. Small sizes count as large ones."""
    monkeypatch.setattr(object_file, "LARGE", 1)
    monkeypatch.setattr(stretches, "CHUNK", 64)
    run("c++", "-x", "c++", "-c", os.devnull, "-o", tmp_path / "probe.o")

    def generate(out, *words):
        options = ["--probe", tmp_path / "probe.o", "--output-dir", tmp_path / out]
        status, _, err = call(tmp_path / "base", "generate", *options, *words)
        assert status == 0, err
        return next((tmp_path / out).glob("*.embed.o"))

    return generate


@pytest.mark.parametrize(
    "words",
    [
        "PATTERNS d",
        "PATTERNS d ALIGN 256 PRECOMPRESS gzip",
        "--no-incremental-link-because= SOURCES main.cpp",
    ],
)
def test_any_change_gives_a_first_runs_bytes(tmp_path, generate, words):
    rng, base = random.Random(words), tmp_path / "base"
    write_files(base, {"main.cpp": DIRECTIVES, "w": "w", "d/m": rng.randbytes(40_000)})
    write_files(base, {f"d/{name}": rng.randbytes(500) for name in "bdfpx"})
    inodes = [generate("kept", *words.split()).stat().st_ino]
    for step in range(30):
        for name in rng.sample([*(f"d/{name}" for name in "abcdefpqxz"), "w"], rng.randint(1, 3)):
            twin = rng.choice(sorted(base.glob("d/[!m]"))).read_bytes()
            write_files(base, {name: rng.choice([twin, rng.randbytes(rng.randrange(900))])})
            if name in ("d/a", "d/c", "d/z") and rng.random() < 0.5:
                (base / name).unlink()
        kept = generate("kept", *words.split())
        assert kept.read_bytes() == generate(f"fresh{step}", *words.split()).read_bytes()
        inodes.append(kept.stat().st_ino)
    assert kept.stat().st_size > 40_000
    assert sum(before == after for before, after in zip(inodes, inodes[1:])) > 10


def test_a_touch_keeps_the_date_and_a_hard_link_its_bytes(tmp_path, generate):
    write_files(tmp_path / "base", {"a": "a", "b": bytes(9000)})
    kept = generate("kept", "PATTERNS", "*")
    before, date = kept.read_bytes(), kept.stat().st_mtime_ns
    os.utime(tmp_path / "base/a")
    assert generate("kept", "PATTERNS", "*").stat().st_mtime_ns == date
    os.link(kept, tmp_path / "second name")
    for text in "b", "c":
        write_files(tmp_path / "base", {"a": text})
        assert generate("kept", "PATTERNS", "*").read_bytes() != before
    assert (tmp_path / "second name").read_bytes() == before


def test_a_run_that_stops_halfway_leaves_nothing_to_reuse(tmp_path, generate, monkeypatch):
    def fail_after_one(*arguments):
        copy(*arguments)
        raise KeyboardInterrupt

    copy = stretches.copy
    write_files(tmp_path / "base", {"a": "a", "b": random.Random(0).randbytes(9000)})
    kept = generate("kept", "PATTERNS", "*")
    write_files(tmp_path / "base", {"a": "a" * 99})
    with monkeypatch.context() as patch, pytest.raises(AssertionError):
        patch.setattr(stretches, "copy", fail_after_one)
        generate("kept", "PATTERNS", "*")
    assert not kept.exists()
    fresh = generate("fresh", "PATTERNS", "*")
    assert generate("kept", "PATTERNS", "*").read_bytes() == fresh.read_bytes()


@pytest.mark.parametrize(
    ("image", "room"),
    [
        (200, 16384),
        (16384 - LABEL_SIZE, 16384),
        (16385 - LABEL_SIZE, 32768),
        (4_000_000, 4_063_232),
        (256 << 20, 272 << 20),
        (2_100_000_000, 2_100_000_000 + LABEL_SIZE),
    ],
)
def test_room_sizes(image, room):
    assert room_size(image) == room
