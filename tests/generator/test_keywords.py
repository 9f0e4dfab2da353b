import re
import shlex

import pytest
from embedfs.base.errors import UserError
from embedfs.request.keywords import SETTINGS, read_calls
from embedfs.request.model import Call, Word
from support.generator import call, complaint, files_in, generate
from support.trees import write_tree

TREE = {
    "files": {
        name: name
        for name in (
            *("web/index.html", "web/app.js", "web/app.js.map", "web/.cache/x.map", "web/_next/a"),
            *("web/node_modules/m/i.js", "web/id_rsa", "web/.env", "LICENSE", "DATA", "[id].js"),
            *("../other/index.html", "../other/logo.png", "../other/deep/x"),
        )
    },
    "dirs": ["void"],
    "symlinks": {"out.lnk": "../other", "web/node_modules/gone": "nowhere", "loop.lnk": "."},
}
WEB = "PATTERNS web EXCLUDE web/node_modules"


@pytest.fixture
def base(tmp_path):
    write_tree(tmp_path / "base", TREE)
    return tmp_path / "base"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (f"{WEB} **/*.map", "web/app.js web/index.html"),
        ("PATTERNS all:web EXCLUDE **/*.map **/node_modules/** web/*.*", "web/_next/a"),
        ("BASE_DIR web PATTERNS *.html PREFIX static/v1/", "static/v1/index.html"),
        ("BASE_DIR ../other PATTERNS **", "deep/x index.html logo.png"),
        ("PATTERNS LICENSE OPTIONAL nope *.png void README", "LICENSE"),
        ("OPTIONAL nope", ""),
        ("FROM nowhere OPTIONAL **", ""),
        ("PATTERNS DATA", "DATA"),
        ("PATTERNS DATA PREFIX a FROM ../other PATTERNS *.png PREFIX b", "a/DATA b/logo.png"),
        ("PATTERNS DATA EXCLUDE *.png FROM ../other PATTERNS *.png", "DATA logo.png"),
        ("FILE ../other/logo.png AS i/l.png FILE web/.env AS env", "env i/l.png"),
        ("PREFIX p FILE out.lnk/logo.png AS l", "p/l"),
        ("PATTERNS DATA FILE DATA AS DATA", "DATA"),
        ("PATTERNS out.lnk/deep FOLLOW_SYMLINKS", "out.lnk/deep/x"),
        ("PATTERNS web/**/** EXCLUDE web/[an]*", "web/index.html"),
        ("PATTERNS [id].js", "[id].js"),
        ("PATTERNS BASE/DATA all:BASE/web/_* BASE/[id].js", "DATA [id].js web/_next/a"),
        ("BASE_DIR out.lnk PATTERNS BASE/../other/*.png BASE/out.lnk/deep", "deep/x logo.png"),
        ("FROM web PATTERNS *.html FROM ../other PATTERNS *.html OVERRIDE", "index.html"),
        ("FILE DATA AS straße FILE LICENSE AS strasse", "strasse straße"),
    ],
)
def test_embeds(base, tmp_path, words, expected):
    given = re.sub(r"BASE(?=/)", base.as_posix(), words).split()
    assert list(files_in(generate(base, tmp_path / "out", *given))) == expected.split()


def test_a_embed_file_takes_override_and_the_later_group_wins(base, tmp_path):
    (base / "a.embed").write_text(
        "FROM web PATTERNS *.html\nFROM ../other OVERRIDE PATTERNS *.html"
    )
    assert files_in(generate(base, tmp_path / "out", "a.embed")) == {
        "index.html": b"../other/index.html"
    }


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.embed", r'FILE "C:\Users\me\a" AS a', "1:6: note: .*write a Windows path with /"),
        (
            "a.embed",
            r'PATTERNS "\ud83d\ude00"',
            r"1:10: error: \\ud83d is half of a surrogate pair",
        ),
        ("a.embed", 'PATTERNS "a"b', "a space must follow a quoted word"),
        ("a.embed", r"PATTERNS C:\temp\a", "write a Windows path with /"),
        ("a.embed", "PATTERNS DATA // the data", "a comment starts with #"),
        ("a.EMBED", "PATTERNS DATA", "its name must end in lower case"),
    ],
)
def test_a_embed_files_slips_are_named(base, tmp_path, name, text, expected):
    (base / name).write_text(text)
    assert re.search(expected, complaint(base, tmp_path / "out", name))
    assert re.search(expected, call(base, "explain", name)[2])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("PATERNS web", 'unknown keyword "PATERNS"\n.*did you mean PATTERNS?'),
        ("PATTERNS web EXCLUDES x", 'unknown keyword "EXCLUDES"\n.*did you mean EXCLUDE?'),
        ("PATTERNS DATA EXCLUDE x BOGUS", 'unknown keyword "BOGUS"'),
        ("PATTERNS DATA PUBLIC yes", 'unknown keyword "yes"'),
        ("PATTERNS README", "pattern README: no matching files found"),
        ("", "nothing to embed"),
        ("PATTERNS", "PATTERNS needs a value"),
        ("NAME a NAME b PATTERNS DATA", "NAME is given twice"),
        ("NAME my-set PATTERNS DATA", 'NAME "my-set": expected a C.. identifier'),
        ("NAME default PATTERNS DATA", 'NAME "default"'),
        ("NAMESPACE a:b PATTERNS DATA", 'NAMESPACE "a:b"'),
        ("TYPE int PATTERNS DATA", "expected one of fs, string, bytes"),
        ("ALIGN 24 PATTERNS DATA", "a power of two up to 65536"),
        ("ALIGN 131072 PATTERNS DATA", "a power of two up to 65536"),
        ("COMPRESS br PATTERNS DATA", "expected one of gzip, zstd"),
        ("BACKEND object PATTERNS DATA", "BACKEND object cannot work here"),
        ("PREFIX ../x PATTERNS DATA", 'PREFIX "../x"'),
        ("FILE DATA", "expected FILE <file> AS <path>"),
        ("AS x PATTERNS DATA", "expected FILE <file> AS <path>"),
        ("FILE DATA AS /x", 'AS "/x"'),
        ("FILE nope AS x", "nope: no such file"),
        ("FILE web AS x", "web: not a regular file"),
        ("FILE DATA AS x FILE LICENSE AS x", "two files would be embedded as x"),
        ("FILE DATA AS x FILE LICENSE AS x/y", "x would be embedded as both a file and a dir"),
        ("BASE_DIR web PATTERNS *.html FROM ../other PATTERNS *.html", "two files would be"),
        ("PATTERNS DATA FROM web", "FROM needs its own PATTERNS"),
        ("EXCLUDE *.map FROM web PATTERNS *.js", "put them after FROM"),
        ("PATTERNS DATA EXCLUDE ../x", "pattern ../x: invalid pattern syntax"),
        ("OPTIONAL [", r"pattern \[: invalid pattern syntax"),
        ("PATTERNS loop.lnk FOLLOW_SYMLINKS", "irregular file loop.lnk\n.*above itself"),
        ("SOURCES a.cpp PATTERNS web", "PATTERNS cannot be used with SOURCES"),
        ("TYPE string C_API PATTERNS DATA", "C_API needs TYPE fs"),
        ("--frobnicate x PATTERNS DATA", "unknown option --frobnicate"),
        ("OVERRIDE FROM web PATTERNS *.js", "put them after FROM"),
        ("PATTERNS DATA OVERRIDE OVERRIDE", "OVERRIDE is given twice"),
        ("FILE DATA AS x FILE LICENSE AS x OVERRIDE", "two files would be embedded as x"),
        ("FROM web PATTERNS *.js BASE_DIR web", "BASE_DIR must come before FROM"),
        ("PATTERNS /etc/passwd", "invalid pattern syntax\n.*stays inside its base"),
        # The notes.
        (r"PATTERNS 'web\*.js'", "note: separate directories with /"),
        ("PATTERNS web/*.JS", "take web/app.js.\n.*only in case"),
        ("PATTERNS DATA !web/app.js", "note: ! negates nothing .* write EXCLUDE web/app.js"),
        ("PATTERNS web/dist", "there is no web/dist in .*\n.*DEPENDS .* OPTIONAL"),
        ("PATTERNS ../other", "note: .*BASE_DIR"),
        ("PATTERNS ./web/", "note: write it as web\n"),
        ("PATTERNS .", r"note: write \*\* for everything"),
        ("PATTERNS Web", "note: web differs only in case"),
        ("PATTERNS web/indx.html", r"note: did you mean web/index.html\?"),
        ("PATTERNS [id].*", r"note: .* write \[\[\]id\].\*"),
        ("PATTERNS web/**/a EXCLUDE web/node_modules", "note: all:web/../a would take web/_next/a"),
        ("PATTERNS DATA EXCLUDE D*", "note: DATA was left out by EXCLUDE"),
        ("PATTERNS web/id_*", "note: web/id_rsa was left out because it looks like a secret"),
        ("PATTERNS out.lnk", "note: .*FOLLOW_SYMLINKS"),
        ("BASE_DIR nope PATTERNS x", "note: the base directory .*nope does not exist"),
    ],
)
def test_refuses(base, tmp_path, words, expected):
    assert re.search(expected, complaint(base, tmp_path / "out", *shlex.split(words)))


def test_all_faults_are_shown_at_once(base, tmp_path):
    text = complaint(base, tmp_path / "out", "PATTERNS", "one", "DATA", "../two", "void")
    assert text.count("error: ") == 3


def test_defaults_that_leave_files_out_say_so_once(base, tmp_path):
    command = ["generate", "--output-dir", tmp_path / "out", *WEB.split()]
    notes = call(base, *command)[2].splitlines()
    assert len(notes) == 2
    assert "left out web/_next: names that start with _ need all:web" in notes[0]
    assert "left out web/id_rsa: what looks like a secret" in notes[1]
    assert call(base, *command) == (0, "", "")


def test_no_note_for_what_another_pattern_embeds(base, tmp_path):
    words = [*WEB.split(), "PATTERNS", "web/_next", "web/id_rsa"]
    assert call(base, "generate", "--output-dir", tmp_path / "out", *words) == (0, "", "")


def test_links_do_not_sweep_in_what_their_targets_names_keep_out(tmp_path):
    links = {"d/cfg": "../.env", "d/keys": "../.ssh", "d/head": "../.git/HEAD", "d/ok": "../a"}
    files = dict.fromkeys([".env", ".ssh/deploy", ".git/HEAD", "a"], "x")
    write_tree(tmp_path, {"files": files, "dirs": ["d"], "symlinks": links})
    for pattern in ("all:d", "d/*"):
        assert list(files_in(generate(tmp_path, tmp_path / "out", "PATTERNS", pattern))) == ["d/ok"]
    assert list(files_in(generate(tmp_path, tmp_path / "out", "PATTERNS", "d/cfg"))) == ["d/cfg"]


def test_own_outputs_are_never_embedded(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    for _ in range(2):
        assert files_in(generate(tmp_path, tmp_path / "gen", "PATTERNS", "**")) == {"a.txt": b"a"}


def test_a_name_cannot_command_the_terminal(tmp_path):
    (tmp_path / "d").mkdir()
    (tmp_path / "d" / "a\x1b[2J\udcff").touch()
    assert r"invalid name a\x1b[2J\xff" in complaint(tmp_path, tmp_path / "out", "PATTERNS", "d")


TWO_WAYS = {
    "NAME": ("NAME a", "NAME b"),
    "NAMESPACE": ("NAMESPACE a", "NAMESPACE a::b"),
    "TYPE": ("", "TYPE string"),
    "ALIGN": ("ALIGN 32", "ALIGN 16"),
    "COMPRESS": ("", "COMPRESS gzip"),
    "PRECOMPRESS": ("PRECOMPRESS br", "PRECOMPRESS br gzip"),
    "BACKEND": ("BACKEND incbin", "BACKEND literal"),
    "PUBLIC": ("", "PUBLIC"),
    "C_API": ("", "C_API"),
    "LIVE": ("LIVE 0", "LIVE 1"),
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_later_call_may_repeat_a_setting_or_leave_it_out_but_not_change_it(setting):
    def read(*texts):
        words = ([Word(word, None) for word in f"PATTERNS a {text}".split()] for text in texts)
        return read_calls([Call(each, "/") for each in words], "assets")

    one, other = TWO_WAYS[setting]
    assert len(read(other, other, "").spec.groups) == 3
    with pytest.raises(UserError, match=f"^{other} disagrees with the first call"):
        read(one, other)
