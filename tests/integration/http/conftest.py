"""The test servers, each built once."""

import sys

import pytest
from http_builds import SANITIZERS, build_once, build_with_cmake, build_with_meson, start
from support import ROOT

sys.path.append(str(ROOT / "tests/integration"))  # for consumers.py


@pytest.fixture(scope="session")
def sanitized(tmp_path_factory):
    return build_once(tmp_path_factory, build_with_cmake, flags=SANITIZERS)


@pytest.fixture(scope="session")
def by_meson(tmp_path_factory):
    return build_once(tmp_path_factory, build_with_meson)


@pytest.fixture
def server(sanitized):
    with start(sanitized) as running:
        yield running
