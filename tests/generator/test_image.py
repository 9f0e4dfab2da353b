import gzip
import os
import random
import struct
import sys

import pytest
from embedfs.image import codecs, compress, contents
from support import LAUNCH, run
from support.generator import complaint, files_in, generate
from support.trees import write_files

TEXT = b"All work and no play. " * 200


@pytest.mark.parametrize(
    "options",
    ["ALIGN 1", "ALIGN 4096", "COMPRESS zstd ALIGN 256", "PRECOMPRESS gzip br COMPRESS gzip"],
)
def test_an_updated_image_equals_a_fresh_one(tmp_path, options):
    rng = random.Random(options)
    base = tmp_path / "base"
    words = ["OPTIONAL", "**", *options.split()]
    base.mkdir()
    for step in range(40):
        for _ in range(rng.randint(1, 3)):
            name = f"{rng.choice('ab')}/{rng.choice('cdefg')}"
            kinds = [b"", TEXT, TEXT[: rng.randrange(600)], rng.randbytes(rng.choice([15, 16, 99]))]
            if rng.random() < 0.25:
                (base / name).unlink(missing_ok=True)
            else:
                write_files(base, {name: rng.choice(kinds)})
        fresh = generate(base, tmp_path / f"fresh{step}", *words)
        assert generate(base, tmp_path / "kept", *words) == fresh


def test_a_large_edit_is_written_over_the_old_image_and_a_touch_keeps_its_date(tmp_path):
    rng = random.Random(5)
    base, kept = tmp_path / "base", tmp_path / "kept"
    image = kept / "assets.embed.state/image"
    words = ["PATTERNS", "*", "ALIGN", "4096"]
    write_files(base, {"a": "a", "big": rng.randbytes(3_000_000), "z": "z"})
    generate(base, kept, *words)
    for step, size in enumerate([3_000_000, 4_000_001, 2_200_000]):
        before = image.stat()
        write_files(base, {"big": rng.randbytes(size), f"b{step}" * 30: "new"})
        assert generate(base, kept, *words) == generate(base, tmp_path / str(step), *words)
        after = image.stat()
        assert after.st_ino == before.st_ino and after.st_mtime_ns > before.st_mtime_ns
    os.utime(base / "big")
    generate(base, kept, *words)
    assert image.stat().st_mtime_ns == after.st_mtime_ns


def test_equal_contents_are_stored_once(tmp_path):
    small, large = random.Random(1).randbytes(1000), random.Random(2).randbytes(5_000_001)
    files = {"a": small, "b": large, "c": small, "d": large, "e": b"end"}
    write_files(tmp_path / "base", files)
    image = generate(tmp_path / "base", tmp_path / "out", "PATTERNS", "*")
    assert files_in(image) == files
    assert len(image) < len(small) + len(large) + 1000


def test_an_edit_reads_and_compresses_only_that_file(tmp_path, monkeypatch):
    base, out = tmp_path / "base", tmp_path / "out"
    write_files(base, {name: TEXT + name.encode() for name in "abcd"})
    words = ["PATTERNS", "*", "PRECOMPRESS", "gzip", "br", "zstd"]
    generate(base, out, *words)

    read, encoded = [], []
    encode = codecs.encode
    monkeypatch.setattr(
        compress, "read_file", lambda p, s: read.append(p) or contents.read_file(p, s)
    )
    monkeypatch.setattr(codecs, "encode", lambda f, data: encoded.append(f) or encode(f, data))
    write_files(base, {"b": TEXT * 2})
    (base / "c").rename(base / "z")
    generate(base, out, *words)
    assert sorted(map(os.path.basename, read)) == ["b", "z"]
    assert encoded == ["gzip", "br", "zstd"]


def test_encodings_are_standard_and_kept_only_where_smaller(tmp_path):
    import brotli
    import zstandard

    write_files(tmp_path / "base", {"noise": random.Random(3).randbytes(500), "text": TEXT})
    words = ["PATTERNS", "*", "PRECOMPRESS", "gzip", "br", "zstd"]
    image = generate(tmp_path / "base", tmp_path / "out", *words)
    decoders = gzip.decompress, brotli.decompress, zstandard.decompress
    for table, decode in zip(struct.unpack_from("<3I", image, 40), decoders):
        *noise, start, size = struct.unpack_from("<4I", image, table + 8)
        assert noise == [0, 0]
        assert decode(image[start : start + size]) == TEXT


def test_a_missing_compressor_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(codecs, "_libraries", {})
    monkeypatch.setattr(codecs.sys, "platform", "darwin")  # whose libraries are not here
    write_files(tmp_path, {"text": TEXT})
    text = complaint(tmp_path, tmp_path / "out", "PATTERNS", "text", "PRECOMPRESS", "br")
    assert "apt install libbrotli1" in text


@pytest.mark.parametrize("victim", ["cache", "baseline", "image"])
def test_damaged_state_is_not_trusted(tmp_path, victim):
    base, out = tmp_path / "base", tmp_path / "out"
    write_files(base, {"a": TEXT, "b": "b"})
    generate(base, out, "PATTERNS", "*")
    path = out / "assets.embed.state" / victim
    path.write_bytes(path.read_bytes()[:-200] + b"x" * 200)
    write_files(base, {"b": "c"})
    assert files_in(generate(base, out, "PATTERNS", "*")) == {"a": TEXT, "b": b"c"}


def test_a_file_edited_during_the_run_is_read_again(tmp_path, monkeypatch):
    base = tmp_path / "base"
    write_files(base, {"a": "old", "b": "b"})
    read = contents.read_file

    def edit_then_read(path, stat):
        if not (base / "c").exists():
            write_files(base, {"a": "newer", "c": "added"})
        return read(path, stat)

    monkeypatch.setattr(contents, "read_file", edit_then_read)
    image = generate(base, tmp_path / "out", "PATTERNS", "*")
    assert files_in(image) == {"a": b"newer", "b": b"b", "c": b"added"}


def test_a_file_that_never_rests_is_an_error(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": "a"})
    read = contents.read_file

    def grow_then_read(path, stat):
        write_files(tmp_path, {"a": "a" * (stat.size + 1)})
        return read(path, stat)

    monkeypatch.setattr(contents, "read_file", grow_then_read)
    assert "/a keeps changing while it is read" in complaint(tmp_path, "out", "PATTERNS", "a")


def test_an_edit_imports_nothing_slow_and_an_idle_run_still_less(tmp_path):
    def imports():
        return {line.split("|")[-1].strip() for line in run(*command, cwd=tmp_path).splitlines()}

    command = [sys.executable, "-I", "-S", "-X", "importtime", LAUNCH, "generate", "PATTERNS", "d"]
    slow = {"jinja2", "re", "typing", "json", "enum", "collections", "argparse", "dataclasses"}
    write_files(tmp_path, {"d/a": "a"})
    assert "jinja2" in imports()
    write_files(tmp_path, {"d/b": "b"})
    edit, idle = imports(), imports()
    assert "embedfs.resolve.search" in edit and not edit & slow
    assert "embedfs.state.baseline" in idle and not idle & {*slow, "hashlib"}


def test_the_locale_changes_nothing(tmp_path):
    write_files(tmp_path, {"d/é": "1", "d/Z": "2", "d/世界": "3"})
    images = set()
    for name, locale in {"a": "C.UTF-8", "b": "C"}.items():
        env = {**os.environ, "LC_ALL": locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        run(LAUNCH, "generate", "--output-dir", name, "PATTERNS", "d", cwd=tmp_path, env=env)
        images.add((tmp_path / name / "assets.embed.state/image").read_bytes())
    assert [list(files_in(image)) for image in images] == [["d/Z", "d/é", "d/世界"]]
