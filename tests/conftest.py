import signal
import sys

import pytest
from support import ROOT
from support.project import Project

sys.path.insert(0, str(ROOT / "generator"))

# A shell starts a background job with interrupts ignored, and what we start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked matrix")
    parser.addoption(
        "--oldest",
        action="store_true",
        help="run only the generator's tests and the builds with the oldest tools",
    )


def builds_with_oldest(item):
    """True if the test's parameter `tools` names the oldest CMake, Meson and Python."""
    return hasattr(item, "callspec") and item.callspec.params.get("tools") == "oldest"


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        is_slow = item.get_closest_marker("matrix") is not None
        if config.getoption("--oldest"):
            in_process = item.path.parent.name == "generator" and not is_slow
            # One HTTP server takes longer to compile than the rest of this pass takes to run.
            return in_process or (builds_with_oldest(item) and "http" not in item.path.name)
        return config.getoption("--all") or not is_slow

    items[:] = filter(is_wanted, items)


@pytest.fixture
def project(tmp_path):
    """A consumer project, for CMake and Ninja."""
    return Project(tmp_path)


@pytest.fixture(params=["ninja", "meson"])
def each_system(tmp_path, request):
    """A consumer project, once for CMake and once for Meson."""
    return Project(tmp_path, request.param)
