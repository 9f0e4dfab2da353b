import sys

import pytest
from support import ROOT
from support.project import Project

sys.path.insert(0, str(ROOT / "generator"))


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked matrix")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        items[:] = [item for item in items if item.get_closest_marker("matrix") is None]


@pytest.fixture
def project(tmp_path):
    """A consumer project, for CMake and Ninja."""
    return Project(tmp_path)


@pytest.fixture(params=["ninja", "meson"])
def each_system(tmp_path, request):
    """A consumer project, once for CMake and once for Meson."""
    return Project(tmp_path, request.param)
