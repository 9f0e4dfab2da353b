"""What the defaults keep out of a set, what they refuse, and what they say about it."""

import pytest
from support import LAUNCH, run
from support.generator import call, complaint, files_in, generate
from support.trees import write_files, write_tree

LITTER = [".DS_Store", "._a", "__MACOSX/a", "Thumbs.db", "THUMBS.DB", "desktop.ini", "a~", "#a#"]
LITTER += [".a.swp", ".a.swo", "#.env#", "id_rsa~"]
KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{0:064}\nsize 123456\n"


def embedded(folder, *words):
    return list(files_in(generate(folder, folder.parent / f"{folder.name}-out", *words)))


@pytest.mark.parametrize("pattern", ["d", "all:d", "d/*", "all:d/**/*"])
def test_litter_is_never_swept_in_and_never_breaks_a_build(tmp_path, pattern):
    files = {f"d/{name}": "" for name in [*LITTER, "bad\\name~", "#", "a.swf", "a~b"]}
    write_tree(tmp_path, {"files": files, "symlinks": {"d/.#a": "me@host.1", "d/copy": "a~"}})
    assert embedded(tmp_path, "PATTERNS", pattern) == ["d/#", "d/a.swf", "d/a~b"]
    assert call(tmp_path, "explain", pattern)[2] == ""


def test_naming_litter_embeds_it(tmp_path):
    write_files(tmp_path, dict.fromkeys(LITTER, ""))
    names = [name for name in LITTER if name != "THUMBS.DB"]
    assert sorted(embedded(tmp_path, "PATTERNS", *names)) == sorted(names)


def test_secret_and_version_control_names_match_in_any_case(tmp_path):
    names = [".ENV", ".Env.local", "ID_ECDSA", ".SSH/key", ".Git/HEAD", "ok"]
    write_files(tmp_path, {f"d/{name}": "" for name in names})
    assert embedded(tmp_path, "PATTERNS", "all:d") == ["d/ok"]
    assert embedded(tmp_path, "PATTERNS", "d/ID_ECDSA") == ["d/ID_ECDSA"]


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        "\ufeff-----BEGIN PRIVATE KEY-----\r\n",
        "\n-----BEGIN ENCRYPTED PRIVATE KEY-----\n",
        "-----BEGIN EC PARAMETERS-----\n" + "A" * 999 + "\n-----BEGIN EC PRIVATE KEY-----\n",
        "-----BEGIN PGP PRIVATE KEY BLOCK-----\n",
    ],
)
def test_a_private_key_must_be_named(tmp_path, text):
    write_files(tmp_path, {"d/notes.txt": text, "d/cert": "-----BEGIN CERTIFICATE-----\n"})
    for pattern in ("d", "d/*", "*/notes.txt"):
        assert "d/notes.txt holds a private key" in complaint(tmp_path, "o", "PATTERNS", pattern)
    assert embedded(tmp_path, "PATTERNS", "d", "d/notes.txt") == ["d/cert", "d/notes.txt"]
    assert embedded(tmp_path, "FILE", "d/notes.txt", "AS", "key") == ["key"]
    assert "holds a private key" in call(tmp_path, "explain", "d")[2]


def test_a_refusal_points_at_the_pattern_that_took_the_file(tmp_path):
    write_files(tmp_path, {"a": "", "d/key": "", "a.embed": "PATTERNS a\n  d"})
    generate(tmp_path, tmp_path / "o", "a.embed")
    write_files(tmp_path, {"d/key": KEY})
    assert complaint(tmp_path, "o", "a.embed").startswith("a.embed:2:3: error: ")


def test_contents_are_judged_again_after_an_edit_or_another_call(tmp_path):
    write_files(tmp_path, {"d/a": "plain"})
    generate(tmp_path, tmp_path / "o", "PATTERNS", "d")
    write_files(tmp_path, {"d/a": KEY})
    for _ in range(2):
        assert "holds a private key" in complaint(tmp_path, "o", "PATTERNS", "d")
    generate(tmp_path, tmp_path / "o", "PATTERNS", "d/a")
    assert "holds a private key" in complaint(tmp_path, "o", "PATTERNS", "d")


def test_a_git_lfs_pointer_is_refused_except_by_file(tmp_path):
    write_files(tmp_path, {"d/model.bin": POINTER, "spec.txt": POINTER + "and so on " * 200})
    for pattern in ("d", "d/model.bin"):
        text = complaint(tmp_path, "o", "PATTERNS", pattern)
        assert "model.bin is a Git LFS pointer" in text and "git lfs pull" in text
    assert embedded(tmp_path, "FILE", "d/model.bin", "AS", "p", "PATTERNS", "spec.txt") == [
        "p",
        "spec.txt",
    ]


@pytest.mark.parametrize(
    ("page", "text", "missed"),
    [
        ("index.html", '<script src="/_next/a.js">', "_next"),
        ("INDEX.HTM", "<link href='_next/a.js?v=1'>", "_next"),
        ("a.js", 'import{_ as e}from"./_helper-x.js";', "_helper-x.js"),
        ("a.mjs", "load(`${base}/_next/a.js`)", "_next"),
        ("a.js", 'x = "\\/_next\\/a.js"', "_next"),
        ("a.js", 'x = "_helper-x.js"', "_helper-x.js"),
        ("a.css", "a { background: url( ../_next/a.js ) }", "_next"),
        ("a.js", 'this._headers = a/_headers; o["_headers"]; "/my_next/_nextdoor"', None),
        ("a.html", '<img srcset="a.png 1x, /_next/a.js 2x">', "_next"),
        ("a.js", 'x = "/my app/_next/a.js"', "_next"),
        ("a.js", "x = `${f()}/_next/a.js`", "_next"),
        ("a.css", "a { background: URL(_next/a.js) }", "_next"),
        ("a.js", 'f("a") // from src/_next/a.js\nif (a) {} // b/_next/a.js', None),
        ("a.txt", '"/_next/a.js"', None),
    ],
)
def test_a_page_may_not_refer_to_what_the_underscore_rule_left_out(tmp_path, page, text, missed):
    hidden = dict.fromkeys(["d/_next/a.js", "d/_helper-x.js", "d/_headers"], "")
    write_files(tmp_path, {f"d/{page}": text})
    generate(tmp_path, tmp_path / "o", "PATTERNS", "d")
    write_files(tmp_path, hidden)
    status, _, err = call(tmp_path, "generate", "--output-dir", "o", "PATTERNS", "d")
    assert status == bool(missed)
    if missed:
        path = (tmp_path / "d" / page).as_posix()
        assert f"error: pattern d: left out d/{missed}, but {path} refers to it" in err
        assert "all:d" in err and "EXCLUDE" in err
        assert len(embedded(tmp_path, "PATTERNS", "all:d")) == 4
        assert embedded(tmp_path, "PATTERNS", "d", "EXCLUDE", f"d/{missed}") == [f"d/{page}"]


@pytest.mark.parametrize(
    ("words", "is_broken"),
    [
        ("PATTERNS d d/*/*.css", True),
        ("FROM d PATTERNS ** FROM brand PATTERNS all:** OVERRIDE", True),
        ("PATTERNS d d/_next/a.js", False),
        ("PATTERNS d d/_next", False),  # though d/old/_next is still left out
    ],
)
def test_the_very_file_that_a_page_refers_to_must_be_in(tmp_path, words, is_broken):
    others = ["d/_next/a.js", "d/_next/s.css", "d/old/_next/x", "brand/_next/logo"]
    write_files(tmp_path, {"d/i.html": '"/_next/a.js"', **dict.fromkeys(others, "")})
    status, _, err = call(tmp_path, "explain", *words.split())
    assert status == is_broken == ("i.html refers to it" in err)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        (".well-known/security.txt", "left out d/.well-known: names that start with . need all:d"),
        ("lesson/CMakeCache.txt", "left out d/lesson: what looks like a build tree"),
        ("cafe\u0301.txt", "d/cafe\u0301.txt: not in Unicode's composed normalisation"),
    ],
)
def test_what_a_user_would_miss_gets_a_note(tmp_path, name, note):
    write_files(tmp_path, {"d/caf\u00e9": "", f"d/{name}": ""})
    said = call(tmp_path, "generate", "--output-dir", "o", "PATTERNS", "d")[2]
    assert note in said and said.count("note:") == 1 and call(tmp_path, "explain", "d")[2] == said


def test_no_sets_outputs_state_or_depfile_is_swept_in(tmp_path):
    write_files(tmp_path, {"a": "a", "mine.embed.hpp": "a user's own"})
    calls = [
        ["--cache-dir", ".", "NAME", "one"],
        ["--depfile", "rules.mk", "NAME", "two"],
        ["--output-dir", "sub", "--depfile", "more.mk", "NAME", "three"],
    ]
    for words in calls * 2:
        run(LAUNCH, "generate", *words, "PATTERNS", "all:**", cwd=tmp_path)
    images = list(tmp_path.rglob("*.embed.state/image"))
    assert [list(files_in(each.read_bytes())) for each in images] == [["a", "mine.embed.hpp"]] * 3


def test_an_earlier_build_is_known_by_any_of_its_signs_and_another_program_is_not(tmp_path):
    base, out = tmp_path / "base", tmp_path / "out"
    write_files(tmp_path, {"base/withdrawn": "old", "base/kept": "", "other/x": "x"})
    words = ["--target", "app", "PATTERNS", "**"]
    ours, theirs = generate(base, out, *words), generate(tmp_path / "other", tmp_path / "o", *words)
    symbol = (out / "app.embed.hpp").read_bytes()
    programs = {"app": theirs, "stripped": ours, "a.o": theirs + symbol, "app.arm64": theirs}
    write_files(base, {name: b"\x7fELF" + body for name, body in programs.items()})
    (base / "withdrawn").unlink()
    for folder in (out, tmp_path / "fresh"):
        assert list(files_in(generate(base, folder, *words))) == ["app.arm64", "kept"]
    said = call(base, "explain", *words)[2]
    assert "left out a.o, app, stripped: what looks like an earlier build's output" in said
    write_files(base, {"stripped": "now an asset"})
    assert list(files_in(generate(base, out, *words))) == ["app.arm64", "kept", "stripped"]
