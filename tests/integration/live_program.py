"""A program that answers questions about its set while it runs, and a watcher beside it."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import time

from support import LAUNCH

PATIENCE = 60  # seconds; only a failing test waits that long

# Each command prints some lines and then a dot.
MAIN = r"""#include <iostream>
#include <string>
#include <vector>
#include "assets.embed.hpp"
#include "dump.hpp"
static const embedfs::fs before_main = embedded::assets();
int main() {
  std::vector<embedfs::fs> kept{before_main};
  for (std::string line; std::getline(std::cin, line); std::cout << "." << std::endl) {
    const embedfs::fs files = embedded::assets();
    if (line == "dump") dump(files);
    if (line == "first") dump(kept.front());
    if (line == "changed") std::cout << (files != kept.back()) << '\n', kept.push_back(files);
    //MORE
  }
}
"""


class Process:
    """Ends the process when its `with` statement ends."""

    def __init__(self, *command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(command, text=True, **pipes, **options)
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def read_until(self, text):
        """The lines before the first that starts with `text`, and that one."""
        lines = []
        while not (lines and lines[-1].startswith(text)):
            line = self._lines.get(timeout=PATIENCE)
            assert line is not None, f"it ended, after {lines}"
            lines.append(line)
        return lines

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE)


class Program(Process):
    def ask(self, command):
        print(command, file=self.process.stdin, flush=True)
        return self.read_until(".")[:-1]

    def contents(self, command="dump"):
        lines = (line.partition("\t") for line in self.ask(command))
        return {path: bytes.fromhex(digits).decode() for path, _, digits in lines}

    def comes_to_show(self, expected):
        deadline = time.monotonic() + PATIENCE
        while (shown := self.contents()) != expected and time.monotonic() < deadline:
            time.sleep(0.02)
        return shown == expected


@contextlib.contextmanager
def watching(project):
    with Process(LAUNCH, "watch", project.build_dir) as watcher:
        watcher.read_until("embedfs: watching")
        yield watcher


@contextlib.contextmanager
def watching_through(project, target):
    """The build tool runs the watcher, so the two get a process group to be ended by."""
    with Process(*project.build_command(target), start_new_session=True) as build:
        try:
            build.read_until("embedfs: watching")
            yield build
        finally:
            os.killpg(build.process.pid, signal.SIGINT)
