"""Trees that people really embed, compared byte for byte."""

import hashlib
import json
from pathlib import Path

import pytest
from support import WITH_NODE, run

pytestmark = pytest.mark.matrix


def digests(files):
    return {path: hashlib.sha256(data).digest() for path, data in files.items()}


def on_disk(folder, prefix=""):
    files = {}
    for path in Path(folder).iterdir():
        if path.is_dir():
            files.update(on_disk(path, f"{prefix}{path.name}/"))
        elif path.is_file():
            files[prefix + path.name] = path.read_bytes()
    return files


def assert_carries(project, files):
    assert digests(project.contents()) == digests(files)


def test_time_zones(each_system):
    zones = "/usr/share/zoneinfo"
    # Hundreds of its entries are links. Where `localtime` leads depends on the machine.
    each_system.app(f"BASE_DIR {zones} PATTERNS ** EXCLUDE localtime").build()
    files = on_disk(zones)
    files.pop("localtime", None)
    assert len(files) > 500
    assert_carries(each_system, files)


def test_boost_headers(each_system):
    each_system.app("BASE_DIR /usr/include PATTERNS all:boost").build()
    files = on_disk("/usr/include/boost", "boost/")
    assert len(files) > 14_000
    assert_carries(each_system, files)


def test_fonts(each_system):
    fonts = "/usr/share/fonts/truetype/dejavu"
    each_system.app(f"BASE_DIR {fonts} PATTERNS *.ttf COMPRESS zstd").build()
    assert_carries(each_system, on_disk(fonts))


@pytest.fixture(scope="module")
def vite_build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vite")
    sources = {
        "package.json": json.dumps({"private": True, "type": "module"}),
        "index.html": '<div id="app"></div><script type="module" src="/main.js"></script>',
        "main.js": 'import "./style.css"; import("./_lazy.js").then((m) => m.show());',
        "_lazy.js": 'export function show() { document.title = "héllo"; }',
        "style.css": "body { color: teal; }",
    }
    for name, text in sources.items():
        (folder / name).write_text(text)
    run("npm", "install", "--no-audit", "--no-fund", "vite@6", cwd=folder, env=WITH_NODE)
    run(folder / "node_modules/.bin/vite", "build", cwd=folder, env=WITH_NODE)
    return folder / "dist"


def test_vite_build(each_system, vite_build):
    # Vite names a chunk after its source, so one of them starts with an underscore.
    output = each_system.app(f"BASE_DIR {vite_build} PATTERNS **").build(fails=True)
    assert "left out assets/_lazy-" in output and "need all:**" in output
    each_system.app(f"BASE_DIR {vite_build} PATTERNS all:**").build()
    assert_carries(each_system, on_disk(vite_build))
