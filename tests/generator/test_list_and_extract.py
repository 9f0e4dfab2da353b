"""`embedfs list` and `embedfs extract`."""

import os
import random
import re
import struct
from hashlib import sha256
from pathlib import Path

import pytest
from support import LAUNCH, run
from support.generator import call
from support.project import Project

# Three images as version 1 wrote them. Never make this again: programs built then still exist.
VERSION_1 = (Path(__file__).parent / "version1.images").read_bytes()
LONG = b"version one\n" * 100
VERSION_1_FILES = {
    "web_site/site/copy.txt": b"hi\n",
    "web_site/site/docs/long.txt": LONG,
    "web_site/site/empty": b"",
    "web_site/site/世界.txt": b"hi\n",
    "greeting/site/copy.txt": b"hi\n",
    "gz/site/docs/long.txt": LONG,
    "zs/site/docs/long.txt": LONG,
}
LAST_IMAGE = VERSION_1[VERSION_1.rindex(b"\x89embedfs") :]

FILES = {
    "assets/a.txt": b"a" * 1000,
    "assets/two words/é": bytes(range(256)),
    "assets/empty": b"",
    "assets/inner.bin": VERSION_1,
}


def files_in(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def errors_of(command, tmp_path, data):
    """Runs in this process, for speed. Any exception fails the test."""
    (tmp_path / "app").write_bytes(data)
    status, _, err = call(tmp_path, command, "app", *["out"] * (command == "extract"))
    errors = re.findall("^embedfs: error: (.*)", err, re.MULTILINE)
    assert status == bool(errors)
    return errors


def resealed(image):
    """With a checksum that is right for whatever its header and tables now say."""
    (nodes,), (end,) = struct.unpack_from("<I", image, 24), struct.unpack_from("<I", image, 56)
    return image[:64] + sha256(image[:64] + image[nodes:end]).digest() + image[96:]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Stripped, with two sets called assets, and a mention of the magic."""
    project = Project(tmp_path_factory.mktemp("program"))
    include = '#include "assets.embed.hpp"\n'
    project.write(
        {
            **FILES,
            "other.cpp": include + 'bool other() { return embedded::assets().exists("x"); }',
            "main.cpp": include + "bool other();\n"
            'int main() { return other() || embedded::assets().exists("\\211embedfs"); }',
        }
    )
    project.cmake(
        "add_library(other STATIC other.cpp)\n"
        "embed_resources(other NAME assets PATTERNS assets/a.txt PREFIX other COMPRESS gzip)\n"
        "add_executable(app main.cpp)\n"
        "embed_resources(app NAME assets PATTERNS assets)\n"
        "target_link_libraries(app other -s)"
    ).build()
    return project.program()


def test_list_shows_each_set_but_not_an_image_that_is_a_file(program):
    lines = run(LAUNCH, "list", program).splitlines()
    assert [line for line in lines if line[0] != " "] == [
        f"assets: 4 files, {sum(map(len, FILES.values()))} bytes",
        "assets-2: 1 file, 1000 bytes",
    ]
    rows = [line.split(maxsplit=3) for line in lines if line[0] == " "]
    assert rows[:4] == [
        [sha256(data).hexdigest(), str(len(data)), "plain", path]
        for path, data in sorted(FILES.items())
    ]
    assert rows[4][1:] == ["1000", "gzip", "other/assets/a.txt"]


def test_extract_recovers_every_file_and_can_be_repeated(program, tmp_path):
    expected = {f"assets/{path}": data for path, data in FILES.items()}
    expected["assets-2/other/assets/a.txt"] = FILES["assets/a.txt"]
    for _ in range(2):
        run(LAUNCH, "extract", program, tmp_path / "new/out")
        assert files_in(tmp_path / "new/out") == expected


def test_version_1_stays_readable(tmp_path):
    assert errors_of("list", tmp_path, VERSION_1) == []
    assert errors_of("extract", tmp_path, VERSION_1) == []
    assert files_in(tmp_path / "out") == VERSION_1_FILES


def test_an_image_is_found_wherever_it_lies(tmp_path):
    for gap in [*range(240, 280), *range((1 << 20) - 270, (1 << 20) - 250)]:
        assert errors_of("list", tmp_path, bytes(gap) + LAST_IMAGE) == []
        assert call(tmp_path, "list", "app")[1].startswith("zs: 1 file")


def test_a_program_cut_anywhere_is_reported(program, tmp_path):
    whole = program.read_bytes()
    for size in [*range(4, len(whole), 211), len(whole) - 1]:
        assert errors_of("list", tmp_path, whole[:size])[0] == "app: the file is truncated"


def test_an_image_cut_anywhere_is_reported(tmp_path):
    last_stored_byte = len(LAST_IMAGE.rstrip(b"\0"))
    for size in range(8, last_stored_byte):
        (error,) = errors_of("extract", tmp_path, LAST_IMAGE[:size])
        assert error.endswith("the file is truncated")
    assert files_in(tmp_path / "out") == {}


def test_damage_never_gives_a_wrong_or_silently_missing_file(tmp_path):
    rng = random.Random(1)
    for round_number, at in enumerate(rng.sample(range(len(VERSION_1)), 600)):
        folder = tmp_path / str(round_number)
        folder.mkdir()
        damaged = bytearray(VERSION_1)
        damaged[at] ^= 1 << rng.randrange(8)
        errors = errors_of("extract", folder, damaged)
        recovered = files_in(folder / "out")
        assert recovered.items() <= VERSION_1_FILES.items()
        assert errors or recovered == VERSION_1_FILES, at


def test_damaged_contents_are_named_and_the_rest_is_recovered(tmp_path):
    damaged = VERSION_1.replace(LONG, LONG.upper())
    error = "app: web_site/site/docs/long.txt: its contents do not match the stored SHA-256"
    assert (
        errors_of("list", tmp_path, damaged) == errors_of("extract", tmp_path, damaged) == [error]
    )
    assert VERSION_1_FILES.keys() - files_in(tmp_path / "out").keys() == {
        "web_site/site/docs/long.txt"
    }


@pytest.mark.parametrize(("at", "lost"), [(0, "web_site"), (96, "greeting")])
def test_a_damaged_header_costs_only_its_own_set(tmp_path, at, lost):
    damaged = VERSION_1[:at] + b"?" + VERSION_1[at + 1 :]
    assert errors_of("extract", tmp_path, damaged) == [
        f"app: the set at byte {at}: its tables are damaged"
    ]
    assert {"web_site", "greeting", "gz", "zs"} - set(os.listdir(tmp_path / "out")) == {lost}


def test_nonsense_under_a_right_checksum_gives_no_traceback(tmp_path):
    rng = random.Random(2)
    (tables_end,) = struct.unpack_from("<I", LAST_IMAGE, 56)
    refused = 0
    for _ in range(1500):
        image = bytearray(LAST_IMAGE)
        number = rng.choice([0, 1, rng.randrange(500), 2**31 - 1, 2**32 - 1])
        struct.pack_into("<I", image, rng.randrange(8, tables_end, 4), number)
        refused += bool(errors_of("extract", tmp_path, resealed(bytes(image))))
    assert refused > 300
    assert sorted(os.listdir(tmp_path)) == ["app", "out"]


@pytest.mark.parametrize(
    "path", [b"../../../long.txt.", b"/ite/docs/long.txt", b"..\\..\\doc/long.txt"]
)
def test_a_path_cannot_leave_the_directory(tmp_path, path):
    image = resealed(LAST_IMAGE.replace(b"site/docs/long.txt", path))
    (error,) = errors_of("extract", tmp_path, image)
    assert "it holds the invalid path" in error
    assert os.listdir(tmp_path) == ["app"]


def test_a_sets_name_cannot_leave_the_directory(tmp_path):
    assert errors_of("extract", tmp_path, resealed(LAST_IMAGE.replace(b"zs\0", b"..\0"))) == []
    assert files_in(tmp_path / "out") == {"__/site/docs/long.txt": LONG}


def test_a_newer_format_is_named(tmp_path):
    (error,) = errors_of("list", tmp_path, resealed(LAST_IMAGE[:8] + b"\2" + LAST_IMAGE[9:]))
    assert "format version 2 needs a newer embedfs" in error


def test_extract_replaces_nothing_and_follows_no_link(tmp_path):
    for folder in ("outside", "out/greeting/site", "out/zs/site/docs"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "out/gz").symlink_to("../outside")
    (tmp_path / "out/zs/site/docs/long.txt").symlink_to(tmp_path / "outside/new")
    (tmp_path / "out/greeting/site/copy.txt").write_text("my\n")
    assert errors_of("extract", tmp_path, VERSION_1) == [
        "cannot write out/greeting/site/copy.txt: something else is already there",
        "cannot write out/gz/site/docs/long.txt: gz is a link",
        "cannot write out/zs/site/docs/long.txt: something else is already there",
    ]
    assert os.listdir(tmp_path / "outside") == []
    assert (tmp_path / "out/greeting/site/copy.txt").read_text() == "my\n"


def test_a_full_disk_leaves_no_partial_file(program, tmp_path):
    import resource  # not on Windows

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    output = run(LAUNCH, "extract", program, tmp_path, fails=True, preexec_fn=limit)
    assert "assets/assets/a.txt: File too large" in output
    assert sorted(files_in(tmp_path)) == ["assets/assets/empty", "assets/assets/two words/é"]


def test_a_huge_file_of_bad_headers_takes_little_memory_and_few_passes(tmp_path):
    import resource  # not on Windows

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (40 << 20, 40 << 20))

    header = bytearray(LAST_IMAGE[:96])
    for field in (12, 56):
        struct.pack_into("<I", header, field, 45 << 20)
    (tmp_path / "app").write_bytes(bytes(header) * 10_000)
    os.truncate(tmp_path / "app", 50 << 20)
    output = run(LAUNCH, "list", tmp_path / "app", fails=True, preexec_fn=limit)
    assert output.count("its tables are damaged") == len(output.splitlines()) == 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["list"], "usage: embedfs list BINARY"),
        (["extract", "empty"], "usage: embedfs extract BINARY DIR"),
        (["extract", "images", "--force"], "usage: embedfs extract BINARY DIR"),
        (["list", "missing"], "missing: No such file or directory"),
        (["list", "."], ".: not a regular file"),
        (["list", "fifo"], "fifo: not a regular file"),
        (["list", "empty"], "empty: no embedded files found"),
        (["extract", "images", "empty"], "cannot make the directory empty: File exists"),
    ],
)
def test_bad_arguments_get_one_clear_error(tmp_path, arguments, message):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "empty").touch()
    (tmp_path / "images").write_bytes(VERSION_1)
    output = run(LAUNCH, *arguments, fails=True, cwd=tmp_path)
    assert f"error: {message}\n" in output
    assert output.count("error: ") == 1
