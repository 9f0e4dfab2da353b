"""How the suites call CMake, Go and the generator, so that all call them alike."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from harness import GO, NEWEST_CMAKE, REPO, TOOLS, run

# Each CMake writes a build graph of its own. Both get the system's Ninja, Make and Python.
CMAKES = {"CMake": "cmake", "newest CMake": str(NEWEST_CMAKE)}


def configure(
    source: Path, build: Path, generator: str = "Ninja", cmake: str = "cmake", **variables: object
) -> None:
    settings = {"CMAKE_BUILD_TYPE": "Release", **variables}
    defines = (f"-D{name}={value}" for name, value in settings.items())
    run(cmake, "-S", source, "-B", build, "-G", generator, *defines)


class CommandLine:
    """`embedfs`, set up as a Makefile would: with a probe, and a folder for Python's bytecode."""

    def __init__(self, work: Path) -> None:
        self.launch = [REPO / "generator" / "launch", f"--cache-dir={work / 'bytecode'}"]
        self.probe = work / "probe.o"
        run("g++", "-x", "c++", "-c", os.devnull, "-o", self.probe)

    def generate(self, root: Path, output: Path, *keywords: object) -> list[object]:
        """The command that embeds from `root`; by default, its assets/."""
        options = ["--source-dir", root, "--output-dir", output, "--probe", self.probe]
        request = keywords or ("PATTERNS", "assets")
        return [self.launch[0], "generate", self.launch[1], *options, "NAME", "assets", *request]


def go_environment(work: Path) -> dict[str, str]:
    """A cache in `work` that starts with the standard library built.

    Go keeps every version of what it embeds, which would fill a cache that outlives the run.
    """
    settings = {"CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false"}
    kept, cache = TOOLS / "go-cache", work / "go-cache"
    if not cache.exists():
        run(GO, "build", "embed", "fmt", "testing", env={**settings, "GOCACHE": str(kept)})
        shutil.copytree(kept, cache)
    return {**settings, "GOCACHE": str(cache)}


def go_build(source: Path, binary: Path) -> list[object]:
    # -w leaves out debug information, as the C++ builds do.
    return [GO, "build", "-ldflags=-w", "-o", binary, source]


def build_go(program: Path, root: Path) -> Path:
    """Builds a copy of `program` in `root`, since Go embeds only what lies beside the source."""
    binary = root.with_name(f"{root.name}-{program.stem}")
    run(*go_build(Path(shutil.copy(program, root)), binary), env=go_environment(root.parent))
    return binary


def qt_path(name: str) -> Path:
    return Path(run("qmake6", "-query", name).strip())


def peak_megabytes(
    *command: object, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> float:
    """The largest resident size of the command or of any process that it starts."""
    # Not wait4(): a child of this process would start out with our own peak.
    with tempfile.NamedTemporaryFile("r") as report:
        run("time", "--format=%M", f"--output={report.name}", *command, cwd=cwd, env=env)
        return int(report.read()) * 1024 / 1e6
