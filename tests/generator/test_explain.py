import json

from support.generator import call
from support.trees import write_files


def test_explains_every_decision(tmp_path):
    names = ["d/.x", "d/_y", "d/a.map", "d/id_rsa", "d/.git/HEAD", "d/b/CMakeCache.txt"]
    write_files(tmp_path, {"d/one": "same", "d/two": "same", "big": "x" * 1500})
    write_files(tmp_path, dict.fromkeys(names, ""))
    assert call(tmp_path, "explain", "d", "b*", "EXCLUDE", "**/*.map") == (
        0,
        """\
embedded::assets (fs): 3 files, 1,508 bytes, 1,504 with equal files stored once
  back end: incbin (not object: no --probe was given)
  incremental link: no (only CMake offers it)
  embedded, largest first:
    1,500  big  (b*)
        4  d/one  (d)
        4  d/two  (d)
  stored once:
    d/two = d/one
  left out (build tree):
    d/b
  left out (dot or underscore):
    d/.x
    d/_y
  left out (excluded):
    d/a.map
  left out (secret):
    d/id_rsa
  left out (version control):
    d/.git
""",
        "embedfs: note: pattern d: left out d/_y: names that start with _ need all:d\n"
        "embedfs: note: pattern d: left out d/b: what looks like a build tree is embedded only"
        " when named in full\n"
        "embedfs: note: pattern d: left out d/id_rsa: what looks like a secret is embedded only"
        " when named in full\n",
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["big", "d"]


def test_a_large_set_is_summed_up_and_json_has_it_all(tmp_path):
    write_files(tmp_path, {f"d/{n}": "x" * (n % 700) for n in range(1000)})
    write_files(tmp_path, {f"d/.{n}": "" for n in range(100)})
    text = call(tmp_path, "explain", "d")[1]
    assert len(text.splitlines()) < 50
    assert "699  d/699  (d)" in text and "and 990 more" in text
    (report,) = json.loads(call(tmp_path, "explain", "--json", "d")[1])["sets"]
    assert (len(report["files"]), len(report["left_out"])) == (1000, 100)
    assert report["distinct_bytes"] == sum(range(700))


def test_a_fault_is_reported_as_in_the_build(tmp_path):
    status, _, err = call(tmp_path, "explain", "nope")
    assert status == 1 and "error: pattern nope: no matching files found" in err
