"""EXCLUDE and OPTIONAL: what they take, and the slips that stop a build."""

import fnmatch
import random
import re
import shlex

import pytest
from embedfs.request.patterns import Element, parse
from embedfs.resolve.exclusions import Exclusions
from support.generator import call, complaint, files_in, generate
from support.trees import write_files, write_tree

FILES = ["top.map", "a/x.txt", "a/x.map", "a/drafts/plan.psd", "a/[id].js", "a/i.js", "a/OLD.PNG"]
FILES += ["a/cafe\u0301"]


@pytest.fixture
def base(tmp_path):
    write_files(tmp_path / "base", {name: name for name in FILES})
    return tmp_path / "base"


def words_of(text, base):
    return shlex.split(text.replace("BASE", base.as_posix()))


@pytest.mark.parametrize(
    ("exclude", "gone"),
    [
        ("/*.map", "top.map"),
        ("**/*.map", "top.map a/x.map"),
        ("*.map **/*.map", "top.map a/x.map"),
        ("top.map", "top.map"),
        ("/a/drafts", "a/drafts/plan.psd"),
        ("BASE/a/drafts BASE/*.map", "a/drafts/plan.psd top.map"),
        ("BASE/../base/a/x.txt", "a/x.txt"),
        ("a/[id].js", "a/[id].js"),
        ("a/[ij].js", "a/i.js"),
        ("**/[[]id].js", "a/[id].js"),
        ("**/*.[p]ng /drafts", ""),
        ("'**/* copy.*' '**/Copy of *' '**/*,v' '**/* copy/*'", ""),
    ],
)
def test_leaves_out(base, tmp_path, exclude, gone):
    image = generate(base, tmp_path / "out", "PATTERNS", "**", "EXCLUDE", *words_of(exclude, base))
    assert set(FILES) - files_in(image).keys() == set(gone.split())


@pytest.mark.parametrize(
    ("exclude", "leaked", "advice"),
    [
        (r"'a\drafts'", "a/drafts/plan.psd", "separate directories with /"),
        (r"'a\*.map'", "a/x.map", "separate directories with /"),
        ("a/Drafts", "a/drafts/plan.psd", "only in case"),
        (r"'A\drafts'", "a/drafts/plan.psd", "only in case"),
        ("**/*.png", "a/OLD.PNG", "only in case"),
        ("**/*.{psd,tmp}", "a/drafts/plan.psd", "braces are plain"),
        ("*.{psd,tmp}", "a/drafts/plan.psd", "write **/*.psd"),
        ("'a/tmp;a/drafts'", "a/drafts/plan.psd", "drop the quotes"),
        ("'a/tmp a/drafts'", "a/drafts/plan.psd", "drop the quotes"),
        ("'BASE/tmp;BASE/a/drafts'", "a/drafts/plan.psd", "drop the quotes"),
        ("'/tmp;/a/drafts'", "a/drafts/plan.psd", "drop the quotes"),
        ("'**/*.tmp **/*.{psd,ai}'", "a/drafts/plan.psd", "drop the quotes"),
        (r"'\a\drafts'", "a/drafts/plan.psd", "separate directories with /"),
        ("base/a/drafts", "a/drafts/plan.psd", "write /a/drafts"),
        ("a/caf\u00e9", "a/cafe\u0301", "Unicode normalisation"),
        ("**/[id].js", "a/[id].js", "write **/[[]id].js"),
        ("*.map", "a/x.map", "write **/*.map for every depth, or /*.map for the top"),
        ("drafts", "a/drafts/plan.psd", "write **/drafts for every depth, or /drafts"),
        ("p/a/drafts PREFIX p", "a/drafts/plan.psd", "without the PREFIX"),
    ],
)
def test_a_slip_that_lets_a_file_in_is_an_error(base, tmp_path, exclude, leaked, advice):
    words = words_of(exclude, base)
    text = complaint(base, tmp_path / "out", "PATTERNS", "**", "EXCLUDE", *words)
    assert f"error: EXCLUDE {words[0]} does not leave out {leaked}\n" in text and advice in text


def test_a_slip_that_lets_nothing_in_gets_one_note_which_explain_shows_too(base, tmp_path):
    (base / FILES[-1]).unlink()
    words = ["PATTERNS", "a", "EXCLUDE", "a/drafts", "a/Drafts", "a/draft"]
    notes = "".join(f"embedfs: note: EXCLUDE {each} left nothing out\n" for each in words[-2:])
    command = ["generate", "--output-dir", tmp_path / "out", *words]
    assert call(base, *command) == (0, "", notes) and call(base, "explain", *words)[2] == notes
    write_files(base, {"a/new": ""})
    assert call(base, *command) == (0, "", "")


def test_a_file_that_turns_a_harmless_slip_into_a_leak_stops_the_next_run(base, tmp_path):
    words = ["PATTERNS", "**", "EXCLUDE", "*.log", "OPTIONAL", "notice.md"]
    generate(base, tmp_path / "out", *words)
    write_files(base, {"a/debug.log": ""})
    assert "does not leave out a/debug.log" in complaint(base, tmp_path / "out", *words)


@pytest.mark.parametrize(
    ("optional", "missed"),
    [
        (r"'a\x.txt'", "a/x.txt"),
        ("a/*.png", "a/OLD.PNG"),
        ("A/X.txt", "a/x.txt"),
        ("a/*.{txt,md}", "a/x.txt"),
        ("'b;a/x.txt'", "a/x.txt"),
        ("'BASE/b;BASE/a/x.txt'", "a/x.txt"),
        ("a/caf\u00e9", "a/cafe\u0301"),
        ("'a/* dark.png'", None),
        ("a/[id].*s", None),  # it takes a/i.js, so it did not miss
        ("a/*.png a/*.PNG", None),
        ("nothing/*.txt", None),
    ],
)
def test_optional_gets_the_same_care(base, tmp_path, optional, missed):
    status, _, err = call(base, "explain", "OPTIONAL", *words_of(optional, base))
    assert re.findall("error: OPTIONAL .* does not take (.*)", err) == [missed] * bool(missed)
    assert status == bool(missed)


def test_exclusions_hold_for_a_links_target(tmp_path):
    tree = {
        "files": dict.fromkeys(
            ["a/ok", "a/drafts/x", "a/pub/y", "a/pub/z", "../far/w", "a/.p/m"], ""
        ),
        "symlinks": {
            "a/preview": "drafts",
            "a/one": "drafts/x",
            "a/mirror": "pub",
            "a/private": "../../far",
            "a/hop": "private",
            "a/deep": "private/w",
            "a/module": ".p",  # as pnpm makes them
        },
    }
    write_tree(tmp_path / "base", tree)
    words = ["FOLLOW_SYMLINKS", "EXCLUDE", "a/drafts", "a/pub/z", "a/private"]
    image = generate(tmp_path / "base", tmp_path / "out", "PATTERNS", "a", *words)
    assert list(files_in(image)) == ["a/mirror/y", "a/module/m", "a/ok", "a/pub/y"]
    text = complaint(tmp_path / "base", tmp_path / "out", "PATTERNS", "a/preview/x", *words)
    assert "a/preview was left out by EXCLUDE" in text


@pytest.mark.parametrize("exclude", ["a/v/drafts", "a/**/drafts", "**/drafts"])
@pytest.mark.parametrize("real", ["real", "../outside"])
def test_an_exclusion_holds_for_a_link_below_another_link(tmp_path, real, exclude):
    files = dict.fromkeys(["a/k", f"{real}/drafts/s"], "")
    links = {"a/v": f"../{real}", f"{real}/preview": "drafts"}
    write_tree(tmp_path / "base", {"files": files, "symlinks": links})
    _, out, err = call(tmp_path / "base", "explain", "a", "FOLLOW_SYMLINKS", "EXCLUDE", exclude)
    assert "1 file," in out and "left out a/v/preview: an EXCLUDE holds for a link's target" in err


def test_many_patterns_match_as_each_would_alone():
    rng = random.Random(3)

    def name(signs):
        return "".join(rng.choices(signs, k=rng.randint(1, 4)))

    for _ in range(200):
        globs = [name(["a", "b", "c", "ab", "*", "?", "[ab]"]) + "c" for _ in range(20)]
        exclusions = Exclusions([parse(glob) for glob in globs])
        for path in (name("abc") + name("abc") for _ in range(20)):
            exclusions.matched.clear()
            exclusions.walk(exclusions.start, path)
            wanted = {
                number for number, glob in enumerate(globs) if fnmatch.fnmatchcase(path, glob)
            }
            assert exclusions.matched == wanted


@pytest.mark.parametrize("form", ["d/f{}.svg", "**/f{}.*", "d/*f{}.svg", "d/*f{}.s*"])
def test_the_work_for_a_long_list_is_linear(tmp_path, monkeypatch, form):
    write_files(tmp_path, {f"d/f{number}.svg": "" for number in range(2000)})
    tries, matches = [], Element.matches
    monkeypatch.setattr(Element, "matches", lambda *given: tries.append(1) or matches(*given))
    out = call(tmp_path, "explain", "d", "EXCLUDE", *map(form.format, range(1000)))[1]
    assert "1,000 files" in out and len(tries) < 10_000
