"""What the generator does in another way on Windows. test_windows_python.py runs these there."""

import os
import subprocess
import sys
import time

import pytest
from embedfs.base.stats import NO_STAT, file_stat, settle
from embedfs.hosts.cmake_probe import shared_probe
from embedfs.state import stamps
from embedfs.state.lock import Lock
from support import LAUNCH, ROOT, run
from support.generator import call, files_in, generate
from support.trees import write_files

OLD = (10**9, 10**9)


def test_the_change_time_is_the_clocks_and_follows_an_edit_that_keeps_the_date(tmp_path):
    path = tmp_path / "é"
    seen = []
    for text in (b"one", b"two"):
        path.write_bytes(text)
        os.utime(path, OLD)
        seen.append(file_stat(str(path)))
        settle(seen)
    assert time.time() - 60 < seen[0].changed / 1e9 < seen[1].changed / 1e9 < time.time()
    assert seen[0]._replace(changed=0) == seen[1]._replace(changed=0)
    assert file_stat(str(tmp_path)).changed and file_stat(str(tmp_path / "none")) == NO_STAT


@pytest.mark.parametrize("change", [{"d/a": b"two"}, {"d/b": b"new"}])
def test_the_check_removes_a_stamp_only_after_a_change(tmp_path, change):
    def unpack(files):
        write_files(tmp_path / "base", files)
        for path in (*files, "d"):
            os.utime(tmp_path / "base" / path, OLD)

    folder = tmp_path / "CMakeFiles/embedfs/stamps"
    unpack({"d/a": b"one"})
    generate(tmp_path / "base", tmp_path / "out", "PATTERNS", "d")
    stamps.write(str(folder / "stamp"), str(tmp_path / "out/assets.embed.state"))
    for files, left in (({}, ["stamp"]), (change, [])):
        unpack(files)
        assert call(tmp_path, "check", folder.as_posix()) == (0, "", "")
        assert os.listdir(folder) == left
    image = generate(tmp_path / "base", tmp_path / "out", "PATTERNS", "d")
    assert files_in(image) == {"d/a": b"one", **change}


HOLD_THE_LOCK = """
import sys
sys.path.insert(0, sys.argv[1])
from embedfs.state.lock import Lock
print("waiting", flush=True)
with Lock(sys.argv[2]):
    open(sys.argv[3], "x").close()
    print("holding", flush=True)
    sys.stdin.read()
"""


def test_the_lock_keeps_another_run_out_and_dies_with_its_holder(tmp_path):
    state, sign = str(tmp_path / "state"), tmp_path / "sign"
    command = [sys.executable, "-c", HOLD_THE_LOCK, str(ROOT / "generator"), state, str(sign)]
    with Lock(state):
        other = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert other.stdout.readline() == "waiting\n"
        time.sleep(0.3)
        assert not sign.exists()
    with other:
        assert other.stdout.readline() == "holding\n"
        other.kill()
    with Lock(state):
        assert sign.exists()


def test_the_shell_keeps_each_of_the_probes_words_whole(tmp_path):
    compiler = "import sys; open(sys.argv[-1], 'w').write('|'.join(sys.argv[1:-1]))"
    folder = tmp_path / "two words (x86)"
    write_files(folder, {"cc.py": compiler})
    command = f'"{sys.executable}" "{folder}/cc.py" <FLAGS> <OBJECT>'
    flags = ["--config", "a b.cfg"]
    assert shared_probe(command, flags, str(folder), str(folder)) == b"--config|a b.cfg"


def test_odd_names_and_bytes_come_back_out(tmp_path):
    names = ["two words", "$#%&;'[x].js", "grüße/世界.txt", "🚀"]
    files = {f"d/{name}": b"\r\n\x1a\n\0" + name.encode() for name in names}
    write_files(tmp_path / "Zoë", files)
    launch = [sys.executable, LAUNCH]
    run(*launch, "generate", "--output-dir", "../öut", "PATTERNS", "d", cwd=tmp_path / "Zoë")
    run(*launch, "extract", "öut/assets.embed.state/image", "back", cwd=tmp_path)
    assert {path: (tmp_path / "back/assets" / path).read_bytes() for path in files} == files


def test_extract_takes_directories_that_differ_only_in_case(tmp_path):
    write_files(tmp_path, {"a": "1", "b": "2"})
    image = generate(
        tmp_path, tmp_path / "out", *["FILE", "a", "AS", "Dir/a", "FILE", "b", "AS", "dir/b"]
    )
    (tmp_path / "app").write_bytes(image)
    status, _, complaint = call(tmp_path, "extract", "app", "back")
    assert (status, complaint) == (0, "")
    assert [(tmp_path / "back/assets" / p).read_text() for p in ("Dir/a", "dir/b")] == ["1", "2"]


def test_absolute_paths_work_as_the_system_spells_them(tmp_path):
    base = tmp_path / "base"
    write_files(base, {"d/a": "a", "d/draft": "", "e": "e"})
    words = ["BASE_DIR", base, "PATTERNS", base / "d", "EXCLUDE", base / "d/draft"]
    words += ["FILE", base / "e", "AS", "f"]
    assert files_in(generate(tmp_path, tmp_path / "out", *words)) == {"d/a": b"a", "f": b"e"}
