"""The program in programs/app, as each tool builds it."""

from __future__ import annotations

import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path

from harness import GO, OURS, PROGRAMS, REPO, TOOLS, BenchError, interleave, milliseconds, run
from inputs import STAMP_SIZE, Tree
from toolchains import configure, go_build, go_environment

SOURCES = PROGRAMS / "app"
# rcc's options for each of our codecs. By default it would leave plain what shrinks by under 70%.
RCC_CODECS = {
    codec: ("--compress-algo", algorithm, "--threshold", "0")
    for codec, algorithm in {"gzip": "zlib", "zstd": "zstd"}.items()
}


class App:
    """A configured build of one tree. Subclasses say how to build it, and where the result is."""

    command: Sequence[object]
    environment: Mapping[str, str] | None = None

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.folder = Path(tempfile.mkdtemp(prefix="build-", dir=tree.root.parent))
        self.binary = self.folder / "app"

    def list_files(self) -> None:
        """Updates the list of files, for a tool that takes no pattern. This is never timed."""

    def unlinked(self) -> Sequence[object]:
        """A command that builds all but the link."""
        raise NotImplementedError

    def build(self) -> float:
        return milliseconds(lambda: run(*self.command, cwd=self.folder, env=self.environment))

    def build_with(self, path: str) -> float:
        """Times a build, then checks that the new binary holds `path` as it is on disk now."""
        taken = self.build()
        source = self.tree.root / path
        with source.open("rb") as file:
            expected = f"{source.stat().st_size} {file.read(STAMP_SIZE).decode()}"
        found = run(self.binary, path)
        if found != expected:
            raise BenchError(f"{self.binary} holds {found!r} for {path}, not {expected!r}")
        return taken

    def build_afresh(self) -> float:
        """Times the first build after configuring. To repeat it, call this before any other."""
        configured = self.folder.with_suffix(".configured")
        if configured.exists():
            shutil.rmtree(self.folder)
            shutil.copytree(configured, self.folder, symlinks=True)
        else:
            shutil.copytree(self.folder, configured, symlinks=True)
        # The edit keeps Go from taking the whole program out of its cache.
        return self.edit()

    def edit(self) -> float:
        return self.build_with(self.tree.edit())

    def add(self) -> float:
        # Other tools' trials have added files too. Catch up, so that this build sees just one.
        self.list_files()
        self.build()
        path = self.tree.add()
        self.list_files()
        return self.build_with(path)

    def stripped_size(self) -> int:
        run("strip", "-o", self.folder / "stripped", self.binary)
        return (self.folder / "stripped").stat().st_size


class CMakeApp(App):
    def set_up(self, generator: str = "Ninja", cmake: str = "cmake", **variables: object) -> None:
        self.list_files()
        self.configure = partial(
            configure, SOURCES, self.folder, generator, cmake, TREE=self.tree.root, **variables
        )
        self.configure_ms = milliseconds(self.configure)
        self.command = ["ninja"] if generator == "Ninja" else ["make", "-j"]

    def reconfigure(self) -> float:
        return milliseconds(self.configure)

    def use_linker(self, program: str) -> None:
        link = self.folder / "linker" / "ld"
        link.parent.mkdir(exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(shutil.which(program) or program)

    def unlinked(self) -> Sequence[object]:
        self.use_linker("true")
        return self.command

    def relink(self) -> float:
        """Times the link command alone, with no build tool around it."""
        link = run("ninja", "-t", "commands", "-s", "app", cwd=self.folder)
        return milliseconds(lambda: run("sh", "-c", link, cwd=self.folder))

    def median_relink(self) -> float:
        return statistics.median(self.relink() for _ in range(5))


class Embedfs(CMakeApp):
    def __init__(
        self,
        tree: Tree,
        *keywords: str,
        generator: str = "Ninja",
        cmake: str = "cmake",
        checkout: Path = REPO,
        **variables: object,
    ) -> None:
        """Embeds assets/, and each other folder at the top of the tree as a set of its own."""
        super().__init__(tree)
        more_sets = {path.partition("/")[0] for path in tree.paths} - {"assets"}
        self.set_up(
            generator,
            cmake,
            TOOL="embedfs",
            OPTIONS=";".join(keywords),
            MORE_SETS=";".join(sorted(more_sets)),
            EMBEDFS_CHECKOUT=checkout,
            **variables,
        )


class Meson(App):
    command = ("ninja",)

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        shutil.copytree(SOURCES, tree.root, dirs_exist_ok=True)
        (tree.root / "subprojects").mkdir()
        (tree.root / "subprojects" / "embedfs").symlink_to(REPO)
        # Unless it is given a compiler, Meson puts ccache before it, which the others do not have.
        run("meson", "setup", "--buildtype=release", self.folder, tree.root, env={"CXX": "c++"})


class Makefile(App):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.command = ["make", "-j", "-f", SOURCES / "Makefile", f"TREE={tree.root}"]


class Qt(CMakeApp):
    """qt6_add_big_resources, which unlike plain rcc keeps the bytes away from the compiler."""

    def __init__(
        self, tree: Tree, options: Iterable[str] = ("--no-compress",), **variables: object
    ) -> None:
        super().__init__(tree)
        self.set_up(
            TOOL="qt", LIST=tree.root / "assets.qrc", OPTIONS=";".join(options), **variables
        )

    def list_files(self) -> None:
        write_qrc(self.tree)


class Table(CMakeApp):
    """One source with an array for each file, and a sorted table of them."""

    compiler: object = "g++"
    flags = ""

    def __init__(self, tree: Tree, generator: str = "Ninja", **variables: object) -> None:
        super().__init__(tree)
        self.source = self.folder.with_suffix(".cpp")
        self.set_up(
            generator,
            TOOL="table",
            LIST=self.source,
            TABLE_COMPILER=self.compiler,
            OPTIONS=self.flags,
            **variables,
        )

    def initializer(self, file: Path) -> str:
        raise NotImplementedError

    def list_files(self) -> None:
        numbered = list(enumerate(sorted(self.tree.paths)))
        lines = ['#include "table.hpp"']
        for n, path in numbered:
            contents = self.initializer(self.tree.root / path)
            lines.append(f"static const unsigned char file{n}[] = {{\n{contents}\n}};")
        rows = "".join(f'{{"{path}", file{n}, sizeof file{n}}},\n' for n, path in numbered)
        lines.append(f"const table_row table[] = {{\n{rows}}};")
        lines.append(f"const unsigned long table_size = {len(numbered)};\n")
        write_if_changed(self.source, "\n".join(lines))


class HashEmbed(Table):
    compiler = TOOLS / "gxx" / "bin" / "g++"
    flags = "-std=c++26"

    def initializer(self, file: Path) -> str:
        return f'#embed "{file}"'


class ByteArray(Table):
    """What `xxd -i` writes. Writing it is left out of the time."""

    def initializer(self, file: Path) -> str:
        spelled = [f"{byte}," if byte % 16 else f"{byte},\n" for byte in range(256)]
        return "".join(map(spelled.__getitem__, file.read_bytes()))


class Go(App):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.source = Path(shutil.copy(SOURCES / "main.go", tree.root))
        self.environment = go_environment(tree.root.parent)
        self.command = go_build(self.source, self.binary)

    def unlinked(self) -> Sequence[object]:
        return [GO, "list", "-export", self.source]


def peers_of(tree: Tree) -> dict[str, App]:
    return {"Go": Go(tree), "Qt": Qt(tree), "#embed": HashEmbed(tree)}


def with_peers(tree: Tree) -> dict[str, App]:
    return {OURS: Embedfs(tree), **peers_of(tree)}


def compare(apps: Mapping[str, App], step: Callable[[App], float], rounds: int) -> dict[str, float]:
    """The median of `step` for each app."""
    return interleave({name: partial(step, app) for name, app in apps.items()}, rounds)


def compare_no_ops(apps: Mapping[str, App], rounds: int) -> dict[str, float]:
    """The median of a build with nothing to do, for each app."""
    for app in apps.values():
        app.build()  # another app's trials may have edited the tree
    return compare(apps, App.build, rounds)


def write_qrc(tree: Tree) -> Path:
    entries = "".join(f"<file>{escape(path)}</file>\n" for path in tree.paths)
    qrc = tree.root / "assets.qrc"
    write_if_changed(qrc, f"<RCC><qresource>\n{entries}</qresource></RCC>\n")
    return qrc


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
