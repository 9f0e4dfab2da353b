"""Builds and starts the programs of tests/http/servers."""

import fcntl
import json
import os
import random
import shutil
from pathlib import Path

import pytest
from http_client import Server
from support import ROOT
from support.project import Project
from support.trees import write_files, write_tree

SOURCES = ROOT / "tests/http/servers"
CORPUS = json.loads((ROOT / "tests/conformance/http.json").read_bytes())
PROSE = b"The same words, over and over.\n" * 500
# Larger than what the system buffers for a socket.
LARGE = random.Random(1).randbytes(1 << 20) * 12
WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Werror"
SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
REPORT = b"for administrators only"
KINDS = {"serve": {}, "handler": {"mode": "handler"}, "httplib": {"adapter": "httplib"}}
each_kind = pytest.mark.parametrize("kind", KINDS)


def write_site(folder):
    write_tree(folder, CORPUS["tree"])
    write_files(
        folder / "site", {"prose.txt": PROSE, "large.bin": LARGE, "admin/report.json": REPORT}
    )
    (folder / "site/.hidden").unlink()
    return folder


def build_with_cmake(folder, *options, flags="", tools=None):
    project = Project(folder, tools=tools).cmake(f'add_subdirectory("{SOURCES}" servers)')
    project.configure(
        f"-DTREE={write_site(folder / 'tree')}",
        f"-DCMAKE_CXX_FLAGS={WARNINGS} {flags}",
        "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON",  # so that our headers show their warnings
        *options,
    )
    project.build()
    return project.build_dir / "servers"


def build_with_meson(folder, *options, tools=None):
    project = Project(folder, "meson", tools)
    shutil.copytree(SOURCES, write_site(project.source), dirs_exist_ok=True)
    project.write({"site.embed": "BASE_DIR site\nPATTERNS all:**\n"})
    project.meson(
        "foreach adapter : ['beast', 'httplib']\n"
        "  executable(adapter + '_server', adapter + '_server.cpp',\n"
        "    embed_resources.process('site.embed'),\n"
        "    dependencies: dependency('embedfs-' + adapter))\n"
        "endforeach"
    )
    project.configure(*options)
    project.build()
    return project.build_dir


def build_once(factory, build, **options):
    """One build for all of pytest-xdist's workers."""
    base = factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / build.__name__
    folder.mkdir(exist_ok=True)
    with (folder / "built").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        if (folder / "built").stat().st_size == 0:
            print(build(folder, **options), end="", file=record, flush=True)
        return Path((folder / "built").read_text())


def start(build, adapter="beast", **settings):
    words = (f"{name}={value}" for name, value in settings.items())
    return Server(build / f"{adapter}_server", *words)
