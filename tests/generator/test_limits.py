"""Bad surroundings and oversized input: a clear error, and nothing left that could be trusted."""

import resource

import pytest
from embedfs.base import files
from support import AS_A_USER, LAUNCH, run
from support.generator import complaint, files_in, generate
from support.trees import write_files


def launch(folder, *words, megabytes=1024, fails=True):
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    command = [*AS_A_USER, LAUNCH, "generate", "--output-dir", "out", *words]
    return run(*command, cwd=folder, fails=fails, preexec_fn=cap_memory, timeout=120)


def sparse(path, size):
    with open(path, "wb") as file:
        file.truncate(size)


@pytest.mark.parametrize(
    ("victim", "mode", "message"),
    [
        ("d/e/f", 0, "cannot read {}/d/e/f: Permission denied"),
        ("d/e", 0, "pattern d: cannot read directory d/e: Permission denied"),
        ("d/e", 0o400, "cannot read {}/d/e/f: Permission denied"),
    ],
)
def test_unreadable_input(tmp_path, victim, mode, message):
    write_files(tmp_path, {"d/e/f": "f"})
    (tmp_path / victim).chmod(mode)
    assert message.format(tmp_path) in launch(tmp_path, "PATTERNS", "d")
    assert not (tmp_path / "out/assets.embed.stamp").exists()
    (tmp_path / victim).chmod(0o700)
    assert files_in(generate(tmp_path, tmp_path / "out", "PATTERNS", "d")) == {"d/e/f": b"f"}


@pytest.mark.parametrize("temporary", ["object", "text", "cache", "baseline", "assets.embed.d"])
@pytest.mark.parametrize("size", [10, 5_000_000])
def test_full_disk(tmp_path, monkeypatch, temporary, size):
    def open_on_a_full_disk(path, mode, *rest, **options):
        if mode == "xb" and path.endswith(f"/{temporary}.new"):
            path, mode = "/dev/full", "wb"
        return open(path, mode, *rest, **options)

    out = tmp_path / "out"
    old = {"d/a": b"a" * size}  # as large as the new file, so the old image is not written over
    write_files(tmp_path, old)
    generate(tmp_path, out, "PATTERNS", "d")
    write_files(tmp_path, {"d/b": b"b" * size})
    with monkeypatch.context() as patch:
        patch.setattr(files, "open", open_on_a_full_disk, raising=False)
        text = complaint(tmp_path, out, "PATTERNS", "d")
    assert "error: cannot write " in text and "No space left on device" in text
    assert not (out / "assets.embed.stamp").exists()
    assert files_in(generate(tmp_path, out, "PATTERNS", "d")) == {**old, "d/b": b"b" * size}


def test_running_out_of_room_while_writing_over_the_old_image(tmp_path):
    out = tmp_path / "out"
    write_files(tmp_path, {"big": b"a" * 3_000_000})
    launch(tmp_path, "PATTERNS", "big", fails=False)
    write_files(tmp_path, {"big": b"b" * 6_000_000})
    command = ["prlimit", "--fsize=4000000", LAUNCH, "generate", "--output-dir", "out"]
    assert "error: cannot write " in run(*command, "PATTERNS", "big", cwd=tmp_path, fails=True)
    assert not (out / "assets.embed.state/image").exists()
    assert files_in(generate(tmp_path, out, "PATTERNS", "big")) == {"big": b"b" * 6_000_000}


def test_too_many_bytes_are_refused_before_any_copy(tmp_path):
    sparse(tmp_path / "big", 2_000_000_001)
    text = launch(tmp_path, "PATTERNS", "big", megabytes=64)
    assert "2,000,000,001 bytes, and a set can hold at most 2,000,000,000" in text
    assert not list((tmp_path / "out/assets.embed.state").iterdir())


def test_padding_counts_towards_the_limit(tmp_path):
    write_files(tmp_path, {f"d/{number}": str(number) for number in range(33_000)})
    assert "with ALIGN 65536" in launch(tmp_path, "PATTERNS", "d", "ALIGN", "65536")
    assert not list((tmp_path / "out/assets.embed.state").iterdir())


def test_a_large_file_needs_little_memory(tmp_path):
    sparse(tmp_path / "big", 128 << 20)
    launch(tmp_path, "PATTERNS", "big", megabytes=64, fails=False)
    assert (tmp_path / "out/assets.embed.state/image").stat().st_size > 128 << 20


def test_depth_limit(tmp_path):
    deepest = "d/" * 255 + "f"
    write_files(tmp_path, {deepest: "f"})
    assert list(files_in(generate(tmp_path, tmp_path / "out", "PATTERNS", "d/**/f"))) == [deepest]
    write_files(tmp_path, {"d/" + deepest: "f"})
    assert "more than 256 levels" in complaint(tmp_path, tmp_path / "out", "PATTERNS", "d")


@pytest.mark.parametrize("pattern", ["0", "0/**/*.png"])
def test_links_that_multiply_a_tree_meet_the_entry_limit(tmp_path, pattern):
    write_files(tmp_path, {"40/leaf": "leaf"})
    for level in range(40):
        (tmp_path / str(level)).mkdir()
        for name in "ab":
            (tmp_path / str(level) / name).symlink_to(f"../{level + 1}")
    assert "more than 1,000,000 entries" in launch(tmp_path, "PATTERNS", pattern, megabytes=256)


def test_matching_is_never_exponential(tmp_path):
    write_files(tmp_path, {"a/" * 60 + "a" * 200: ""})
    for pattern in ("**/a/" * 30 + "b", "**/" + "*a" * 60 + "*b*"):
        assert "no matching files" in launch(tmp_path, "PATTERNS", pattern, "EXCLUDE", pattern)
