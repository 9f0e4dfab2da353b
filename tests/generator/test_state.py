"""Whatever has happened to our state, the next run is right."""

import os
import random
import subprocess
import threading

import pytest
from embedfs.state.lock import Lock
from support import AS_A_USER, LAUNCH, run
from support.generator import files_in, generate
from support.trees import write_files

COMMAND = [LAUNCH, "generate", "--cache-dir=out", "--output-dir=out", "PATTERNS", "d"]


def image_in(folder):
    return files_in((folder / "out/assets.embed.state/image").read_bytes())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data, rng: data[: len(data) // 2],
        lambda data, rng: bytes(len(data)),
        lambda data, rng: data[: (at := rng.randrange(len(data)))] + b"?!" + data[at + 2 :],
    ],
    ids=["cut", "zeroed", "flipped"],
)
def test_every_file_may_be_damaged_bytecode_included(tmp_path, spoil):
    def outputs():
        return {
            path: path.read_bytes() for path in (tmp_path / "out").glob("*.*") if path.is_file()
        }

    rng = random.Random(1)
    write_files(tmp_path, {"d/a": "a" * 999, "d/b": "b"})
    run(*COMMAND, cwd=tmp_path)
    whole = outputs()
    victims = [path for path in sorted((tmp_path / "out").rglob("*")) if path.is_file()]
    assert len(victims) > 40
    for path in victims:
        path.write_bytes(spoil(path.read_bytes(), rng))
    run(*COMMAND, cwd=tmp_path)
    assert outputs() == whole and image_in(tmp_path) == {"d/a": b"a" * 999, "d/b": b"b"}


@pytest.mark.parametrize("directories_too", [False, True])
@pytest.mark.parametrize("mode", [0o555, 0])
def test_state_that_another_user_wrote_is_replaced(tmp_path, mode, directories_too):
    """Taking away our own rights stands in for `sudo make install`, with any umask."""
    write_files(tmp_path, {"d/big": b"a" * 3_000_000})
    run(*COMMAND, cwd=tmp_path)
    write_files(tmp_path, {"out/assets.embed.state/object.new": "left by a killed run"})
    for path in sorted((tmp_path / "out").rglob("*"), reverse=True):
        if not path.is_symlink() and (directories_too or path.is_file()):
            path.chmod(mode)
    write_files(tmp_path, {"d/big": b"b" * 3_000_000})
    run(*AS_A_USER, *COMMAND, cwd=tmp_path)
    assert image_in(tmp_path) == {"d/big": b"b" * 3_000_000}
    run("chmod", "-R", "u+rwx", tmp_path)


def test_a_run_waits_for_the_one_that_holds_the_lock(tmp_path):
    write_files(tmp_path, {"d/a": "early"})
    with Lock(f"{tmp_path}/out/assets.embed.state"):
        waiting = subprocess.Popen(COMMAND, cwd=tmp_path)
        while f" {waiting.pid} " not in run("cat", "/proc/locks"):
            assert waiting.poll() is None
        write_files(tmp_path, {"d/a": "late"})
    assert waiting.wait(timeout=60) == 0 and image_in(tmp_path) == {"d/a": b"late"}


def test_a_cache_is_used_only_with_the_baseline_of_its_own_run(tmp_path):
    out = tmp_path / "out"
    write_files(tmp_path, {"d/a": "1", "d/b": "1"})
    generate(tmp_path, out, "PATTERNS", "d")
    first = (out / "assets.embed.state/baseline").read_bytes()
    (tmp_path / "d/b").unlink()
    generate(tmp_path, out, "PATTERNS", "d")
    write_files(tmp_path, {"out/assets.embed.state/baseline": first, "d/b": "2"})
    assert files_in(generate(tmp_path, out, "PATTERNS", "d")) == {"d/a": b"1", "d/b": b"2"}


def test_an_edit_that_keeps_the_size_and_the_date_is_seen(tmp_path):
    for text in "12345":
        write_files(tmp_path, {"d/a": text})
        os.utime(tmp_path / "d/a", (10**9, 10**9))
        assert files_in(generate(tmp_path, tmp_path / "out", "PATTERNS", "d")) == {
            "d/a": text.encode()
        }


@pytest.mark.parametrize("keywords", ["", "PRECOMPRESS gzip"])
def test_a_refused_thread_changes_no_byte(tmp_path, monkeypatch, keywords):
    def refuse(_):
        refusals.append(1)
        raise RuntimeError("can't start new thread")

    refusals, words = [], ["PATTERNS", "d", *keywords.split()]
    write_files(tmp_path, {"d/big": bytes(3 << 20), "d/x": "x" * 999, "d/y": "y" * 999})
    usual = generate(tmp_path, tmp_path / "usual", *words)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert generate(tmp_path, tmp_path / "out", *words) == usual and refusals
