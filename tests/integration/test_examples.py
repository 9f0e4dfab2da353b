import re
import shutil

from support import ROOT, run
from support.project import Project


def example(tmp_path, name):
    project = Project(tmp_path)
    shutil.copytree(ROOT / "examples" / name, project.source, dirs_exist_ok=True)
    listing = project.source / "CMakeLists.txt"
    listing.write_text(listing.read_text().replace("../..", f'"{ROOT}"'))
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
