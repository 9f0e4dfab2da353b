"""The seeded trees that the suites embed, and the edits that they make to them."""

from __future__ import annotations

import itertools
import random
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, run

MB = 1_000_000
FILES_IN_A_FOLDER = 100
STAMP_SIZE = 12
_stamps = itertools.count()


@dataclass
class Tree:
    """Files to embed. `paths` are relative to `root`, and the first is the one that is edited."""

    label: str
    root: Path
    paths: list[str]

    def size(self) -> int:
        return sum((self.root / path).stat().st_size for path in self.paths)

    def edit(self) -> str:
        """Starts one file with bytes that no file has held before, and gives its path."""
        with (self.root / self.paths[0]).open("r+b") as file:
            file.write(stamp())
        return self.paths[0]

    def grow(self) -> str:
        """An edit that also makes the file longer."""
        with (self.root / self.paths[0]).open("ab") as file:
            file.write(stamp() * 4)
        return self.edit()

    def add(self) -> str:
        """Adds a file beside the edited one, and gives its path."""
        path = f"{Path(self.paths[0]).parent}/added{len(self.paths)}.txt"
        (self.root / path).write_bytes(stamp())
        self.paths.append(path)
        return path


def stamp() -> bytes:
    return b"%0*d" % (STAMP_SIZE, next(_stamps))


def write_tree(label: str, root: Path, sizes: Iterable[tuple[str, int]]) -> Tree:
    """Fills files with noise. Each starts with a stamp, so that no tool can store two as one."""
    noise = random.Random(0)
    paths = []
    for path, size in sizes:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        with (root / path).open("wb") as file:
            left = size - file.write(stamp())
            block = noise.randbytes(min(left, 4 * MB))
            while left:
                left -= file.write(block[:left])
        paths.append(path)
    return Tree(label, root, paths)


def files(work: Path, count: int, size: int, label: str | None = None) -> Tree:
    """`count` files of `size` bytes each."""
    paths = (f"assets/folder{n // FILES_IN_A_FOLDER}/file{n}.txt" for n in range(count))
    root = work / f"{count}x{size}"
    return write_tree(label or f"{count:,} files", root, ((path, size) for path in paths))


def five_files(work: Path) -> Tree:
    return files(work, 5, 2000, "5 files of 2 KB")


def thousand_files(work: Path) -> Tree:
    return files(work, 1000, 4000, "1,000 files, 4 MB")


def ten_thousand_files(bench: Bench) -> Tree:
    count = bench.scaled(10_000, quick=200)
    return files(bench.work, count, 2100, f"{count:,} files, {count * 2100 / MB:g} MB")


def small_sets(work: Path, count: int) -> Tree:
    """`count` folders of five files. The first is assets/."""
    folders = ["assets", *(f"set{n}" for n in range(2, count + 1))]
    sizes = [(f"{folder}/file{n}.txt", 2000) for folder in folders for n in range(5)]
    return write_tree(f"{count} sets" if count > 1 else "one set", work / f"sets{count}", sizes)


def script_and_photo(work: Path, photo_size: int) -> Tree:
    sizes = [("assets/photo.jpg", photo_size), ("assets/script.js", 94_000)]
    return write_tree(f"94 KB script + {photo_size / MB:g} MB photo", work / "photo", sizes)


def cmake_text(bench: Bench) -> Tree:
    """Real text: a copy of folders that CMake installs."""
    work, folders = bench.work, bench.scaled(["Modules", "Help"], quick=["Help/module"])
    (work / "root.cmake").write_text('message(STATUS "${CMAKE_ROOT}")')
    installed = Path(run("cmake", "-P", work / "root.cmake").removeprefix("-- ").strip())
    root = work / "text"
    hidden = shutil.ignore_patterns(".*", "_*")
    for folder in folders:
        shutil.copytree(installed / folder, root / "assets" / folder, ignore=hidden)
    found = sorted((path for path in root.rglob("*") if path.is_file()), key=size_and_name)
    # The edited file is one of middling size.
    found.insert(0, found.pop(len(found) // 2))
    paths = [path.relative_to(root).as_posix() for path in found]
    return Tree(f"{len(paths):,} text files", root, paths)


def size_and_name(path: Path) -> tuple[int, Path]:
    return path.stat().st_size, path
