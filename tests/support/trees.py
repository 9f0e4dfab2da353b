"""Writes trees of files. As a script: trees.py CONFORMANCE_FILE FOLDER."""

import json
import os
import shutil
import sys
from pathlib import Path


def write_files(folder, files):
    for name, content in files.items():
        path = Path(os.path.normpath(folder / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def write_tree(folder, tree):
    """`tree` is in the form that conformance/README.md describes."""
    write_files(folder, tree["files"])
    for name in tree.get("dirs", []):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, target in tree.get("symlinks", {}).items():
        (folder / name).symlink_to(target)
    for name in tree.get("fifos", []):
        os.mkfifo(folder / name)


if __name__ == "__main__":
    shutil.rmtree(sys.argv[2], ignore_errors=True)
    write_tree(Path(sys.argv[2]), json.loads(Path(sys.argv[1]).read_bytes())["tree"])
