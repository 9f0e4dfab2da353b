import re
import shutil
import struct

from live_program import Process, watching
from support import ROOT, run
from support.project import Project


def example(tmp_path, name, *options):
    project = Project(tmp_path)
    shutil.copytree(ROOT / "examples" / name, project.source, dirs_exist_ok=True)
    listing = project.source / "CMakeLists.txt"
    listing.write_text(listing.read_text().replace("../..", f'"{ROOT}"'))
    project.configure(*options)
    project.build()
    return project


def test_hello():
    assert run(ROOT / "examples/run").endswith(
        "assets/css/site.css: 20 bytes\n"
        "assets/greeting.txt: 30 bytes\n"
        "assets/index.html: 73 bytes\n"
        "Hello from inside the binary!\n"
        "open assets/drafts/ideas.txt: file does not exist\n"
    )


def test_directives(tmp_path):
    project = example(tmp_path, "directives")
    assert project.run("directives").splitlines() == [
        "This is a.txt",
        "this is b.txt",
        "assets: a.txt b.txt c.md (3 files)",
        "all:assets: .hidden _under.txt a.txt b.txt .secret _x.md c.md (7 files)",
        "assets/*.txt assets/sub/*.md: _under.txt a.txt b.txt _x.md c.md (5 files)",
    ]
    assert project.run("checked") == "This is a.txt\n"
    explained = project.build("directives-explain")
    assert "everything (fs): 7 files" in explained and "a.txt of text" in explained


def test_bundler(tmp_path):
    project = example(tmp_path, "bundler")
    before = project.run("bundler")
    project.write({"web/app.js": "edited"}).build()
    after = project.run("bundler")
    assert re.fullmatch(r"_assets/app-\w{8}\.js\nindex\.html\n", after) and after != before
    assert project.steps() == set()


def test_plain_c(tmp_path):
    project = example(tmp_path, "plain_c")
    assert project.run("plain_c").splitlines() == [
        "assets/greeting.txt: 36 bytes",
        "assets/usage.txt: 22 bytes",
        "Hello from C, with no C++ anywhere.",
    ]
    assert project.run("plain_c", "none", fails=True) == "none: No such file or directory\n"


def test_game(tmp_path):
    project = example(tmp_path, "game", "-DCMAKE_BUILD_TYPE=Debug")
    project.env["SDL_VIDEODRIVER"] = "offscreen"
    assets = project.source / "assets"
    shader, image = (assets / "effect.frag").read_bytes(), (assets / "floor.bmp").read_bytes()

    def save(name, data):
        """In one step, so that the game loads it just once."""
        (tmp_path / name).write_bytes(data)
        (tmp_path / name).rename(assets / name)

    with Process(project.program("game"), env=project.env) as game, watching(project):

        def loaded():
            return game.read_until("loaded: ")[-1].removeprefix("loaded: lines of text ")

        assert loaded() == "1, corner colour 16 48 96"
        save("floor.bmp", image[:54] + struct.pack("3B", 3, 2, 1) * 64)
        assert loaded() == "1, corner colour 1 2 3"
        save("effect.frag", b"half typed")
        game.read_until("not loaded: the shader does not compile")
        save("effect.frag", shader.replace(b"place);", b"place).bgra;"))
        assert loaded() == "1, corner colour 3 2 1"
        save("score.txt", b"100")
        assert loaded() == "2, corner colour 3 2 1"
        (assets / "title.txt").unlink()
        assert loaded() == "1, corner colour 3 2 1"

    project.configure("-DCMAKE_BUILD_TYPE=Release")
    project.build()
    shipped = shutil.copy(project.program("game"), tmp_path)
    shutil.rmtree(project.source)
    shutil.rmtree(project.build_dir)
    assert "loaded: lines of text 1, corner colour 3 2 1\n" in project.command(shipped, "1")
