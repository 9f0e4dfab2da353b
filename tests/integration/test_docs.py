"""The manual's code is code that is built, and its links lead somewhere."""

import re

import pytest
from consumers import documented
from embedfs.request.keywords import KEYWORDS
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/*.md"))]
SNIPPET = re.compile(r"```(?:cpp|c|cmake|meson|make)\n(.*?)```", re.DOTALL)
SOURCES = ("*.cpp", "*.hpp", "*.c", "CMakeLists.txt", "meson.build", "*.embed", "*.py")
# Each way to give embedfs its keywords. The group holds the arguments.
CALLS = (
    r"embed_resources\(([^)]*)\)",
    r"'embed_command'\),([^]]*)\]",
    r"(?m)^# \w+\.embed\n([^`]*)```",
    r"(?:embedfs|\(EMBEDFS\)) (?:generate|explain) (?!.*\.\.\.)([^`\n]*)",  # not a synopsis
)


def tokens(code):
    """The code with one space around each token, so that layout and parts of words never match."""
    return " ".join(["", *re.findall(r"\w+|\S", code.replace("\\n", " ")), ""])


@pytest.fixture(scope="module")
def sources():
    paths = (p for part in ("examples", "tests") for s in SOURCES for p in (ROOT / part).rglob(s))
    return "\n".join(p.read_text(encoding="utf-8") for p in paths if p.name != "test_docs.py")


def unbuilt_code(text, built):
    """The parts of a page's snippets that are not among the tokens `built`."""
    snippets = SNIPPET.findall(text)
    parts = (part for each in snippets for part in re.split(r"// \.\.\.|(?=#include)", each))
    return [part for part in parts if tokens(part) not in built]


def unknown_keywords(text):
    calls = " ".join(call for pattern in CALLS for call in re.findall(pattern, text))
    words = re.split(r"[\s',]+", calls)
    return [word for word in words if re.fullmatch("[A-Z_]{2,}", word) and word not in KEYWORDS]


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


def test_snippets_come_from_code_that_is_built(sources):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert len(SNIPPET.findall(manual)) > 15
    # Some tests take a snippet from its page and build it. Those have no copy to compare with.
    for page, sign in re.findall(r'documented\(\s*"([\w.-]+)",\s*"([^"]+)"', sources):
        manual = manual.replace(f"\n{documented(page, sign)}```", "\n```")
    assert unbuilt_code(manual, tokens(sources)) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_calls_use_keywords_that_exist(page):
    assert unknown_keywords(page.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    "text",
    [
        "```cmake\nembed_resources(app\n  NAME assets PATERNS data)\n```",
        "| a table | `embed_resources(app PATERNS data)` |",
        "command: [embedfs.get_variable('embed_command'),\n  'PATERNS', 'data'],",
        "```\n# assets.embed\nNAME assets\nPATERNS data\n```",
        "\t$(EMBEDFS) generate --output-dir out PATERNS data\n",
        "$ embedfs explain NAME assets PATERNS data\n",
    ],
)
def test_a_misspelt_keyword_is_found(text):
    assert unknown_keywords(text) == ["PATERNS"]


@pytest.mark.parametrize("snippet", ["dd_library(art STATIC)", "add_library(artSTATIC)", "art STA"])
def test_a_snippet_that_differs_from_the_built_code_is_found(snippet):
    built = tokens("add_library(\n  art STATIC\n)")
    assert unbuilt_code("```cmake\nadd_library(art STATIC)```", built) == []
    assert unbuilt_code(f"```cmake\n{snippet}```", built) == [snippet]
