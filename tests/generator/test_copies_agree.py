"""What has to be written in more than one language says the same in each."""

import re

from embedfs import VERSION
from embedfs.base import limits, names
from embedfs.hosts.host import Host
from embedfs.image import format as image_format
from embedfs.request.keywords import KEYWORDS, SETTINGS
from embedfs.resolve import rules
from support import ROOT


def text_of(*patterns):
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    assert paths
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def test_the_release():
    assert f"set(PROJECT_VERSION {VERSION})" in text_of("CMakeLists.txt")
    assert f"version: '{VERSION}'" in text_of("meson.build")
    assert f"## {VERSION}\n" in text_of("CHANGELOG.md")


def test_the_image_version():
    assert f"IMAGE_VERSION {image_format.VERSION}\n" in text_of("runtime/embedfs/detail/core/*")


def test_the_outputs_suffixes():
    def suffixes(text):
        return set(re.findall(r"\.(?:embed|checked)\.[a-z]+\b", text))

    known = set(names.OUTPUT_SUFFIXES)
    assert suffixes(text_of("docs/command-line.md")) == known
    assert suffixes(text_of("cmake/*.cmake")) == known - {names.DEPFILE, names.STAMP, names.STATE}
    assert suffixes(text_of("meson/meson.build")) == known - {names.DEPFILE, names.STATE}
    assert suffixes(text_of("generator/embedfs/emit/templates/*")) == {names.HEADER}
    for user in ("cmake/step.cmake", "runtime/embedfs/embed.hpp"):
        assert names.ANCHOR_LIST in text_of(user)


def test_the_secret_names():
    ours = rules.VERSION_CONTROL_NAMES | rules.SECRET_NAMES | rules.SECRET_DIRECTORIES
    overlay = text_of("runtime/embedfs/detail/overlay/visibility.hpp")
    listed = re.search(r"hidden_names\[\] = \{(.*?)\}", overlay, re.DOTALL)[1]
    assert set(re.findall('"(.*?)"', listed)) == ours
    assert all(f"`{name}`" in text_of("docs/patterns.md") for name in ours)


def test_the_limits():
    overlay = text_of("runtime/embedfs/detail/overlay/layer.hpp")
    assert f"deepest_level = {limits.MAX_LEVELS};" in overlay
    assert f"most_entries = {limits.MAX_ENTRIES};" in overlay
    for page in ("README.md", "docs/patterns.md"):
        text = " ".join(text_of(page).split())
        assert f"{limits.MAX_BYTES:,} bytes" in text and f"{limits.MAX_ENTRIES:,} " in text
        assert f"{limits.MAX_LEVELS} levels" in text


def test_the_jinja_pins():
    pins = re.compile(r"\b[0-9a-f]{40}\b")
    in_cmake = set(pins.findall(text_of("cmake/python.cmake")))
    assert len(in_cmake) == 2
    assert in_cmake == set(pins.findall(text_of("subprojects/*.wrap")))
    for version in re.findall(r"[0-9a-f]{40}\) # ([\d.]+)", text_of("cmake/python.cmake")):
        assert version in text_of("docs/install.md")


def test_the_keywords():
    signature = text_of("cmake/embedfs.cmake").partition("# embedfs_install")[0]
    assert set(re.findall(r"\b[A-Z][A-Z_]+\b", signature)) == set(KEYWORDS)
    table = text_of("docs/cmake.md").partition("## Keywords")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `([A-Z][^|]*)", table, re.MULTILINE)
    assert set(re.findall(r"\b[A-Z][A-Z_]+\b", " ".join(rows))) == set(KEYWORDS)


def test_the_settings_and_what_goes_with_sources():
    def listed(page, start, end):
        return set(re.findall("`([A-Z_]+)`", text_of(page).partition(start)[2].partition(end)[0]))

    assert listed("docs/cmake.md", "fixes the set's settings", "A later") | {"NAME"} == set(
        SETTINGS
    )
    with_sources = {name for name, keyword in KEYWORDS.items() if keyword.fits_sources}
    assert listed("docs/directives.md", "can be combined", "which") | {"SOURCES"} == with_sources


def test_the_options():
    documented = re.findall(r"^\| `(--[a-z-]+)", text_of("docs/command-line.md"), re.MULTILINE)
    assert documented == [name for name, option in Host.table().items() if option.about]
