"""Every error message that the manual lists is one that some test expects."""

import re
from pathlib import Path

import pytest
from support import ROOT


def documented_messages():
    for page in ("patterns.md", "directives.md"):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        section = re.search(r"^#+ Errors\n(.*?)^## ", text, re.MULTILINE | re.DOTALL)[1]
        for cell in re.findall(r"^\| (`.*?`) \|", section, re.MULTILINE):
            yield from re.findall("`(.*?)`", cell)


MESSAGES = list(documented_messages())
EXPECTED = "".join(
    path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("tests/**/test_*.py"), ROOT / "tests/conformance/patterns.json"]
    if path != Path(__file__)
)


def test_the_tables_were_found():
    assert len(MESSAGES) > 20


@pytest.mark.parametrize("message", MESSAGES)
def test_a_test_expects_it(message):
    # A capital letter on its own stands for a name.
    pieces = re.split(r'"?\b[A-Z]\b"?|\.\.\.', message)
    assert re.search(".*".join(re.escape(piece.strip()) for piece in pieces), EXPECTED)
