"""What has to be written in more than one language says the same in each."""

from embedfs import VERSION, image
from support import ROOT


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_the_release():
    assert f"set(PROJECT_VERSION {VERSION})" in text_of("CMakeLists.txt")
    assert f"version: '{VERSION}'" in text_of("meson.build")
    assert f"## {VERSION}\n" in text_of("CHANGELOG.md")


def test_the_image_version():
    assert f"IMAGE_VERSION {image.VERSION}\n" in text_of("runtime/embedfs/detail/core/config.hpp")
