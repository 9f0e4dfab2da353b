"""The manual's code is code that is built, and its links lead somewhere."""

import re

import pytest
from consumers import documented
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/*.md"))]
SNIPPET = re.compile(r"```(?:cpp|c|cmake|meson)\n(.*?)```", re.DOTALL)
SOURCES = ("*.cpp", "*.hpp", "*.c", "CMakeLists.txt", "meson.build", "*.embed", "*.py")


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def built_code():
    paths = (p for part in ("examples", "tests") for s in SOURCES for p in (ROOT / part).rglob(s))
    code = "".join(path.read_text(encoding="utf-8") for path in paths)
    # Some tests take a snippet from its page, and build that.
    taken = re.findall(r'documented\(\s*"([\w.]+)",\s*"([^"]+)"', code)
    return squeezed(code + "".join(documented(page, sign) for page, sign in taken))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in anchors, link


def test_snippets_come_from_code_that_is_built(built_code):
    snippets = [
        (page.name, snippet)
        for page in PAGES
        for snippet in SNIPPET.findall(page.read_text(encoding="utf-8"))
    ]
    assert len(snippets) > 15
    runs = [
        (name, lines)
        for name, snippet in snippets
        for lines in re.split(r"// \.\.\.|(?=#include)", snippet)
    ]
    assert [each for each in runs if squeezed(each[1]) not in built_code] == []
