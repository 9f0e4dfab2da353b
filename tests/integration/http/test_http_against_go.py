"""Seeded random requests to serve() and to Go's file server. They differ only as listed."""

import hashlib
import posixpath
import random
import re
from urllib.parse import quote, unquote, unquote_to_bytes

import pytest
from http_builds import CORPUS, build_with_cmake, start
from http_checks import summary
from http_client import Server
from support import ROOT, TOOLS, run
from support.trees import write_files

pytestmark = pytest.mark.matrix

REQUESTS = 20000
# Beginnings of files, whole and nearly right, for the sniffer.
OPENINGS = [
    *(b"<!DOCTYPE html", b"<hTmL", b"<A", b"<b", b"<br", b"<!--", b"<?xml", b"<script", b"<x"),
    *(
        b"%PDF-",
        b"%!PS-Adobe-",
        b"\xfe\xff",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
        b"\0\0\1\0",
        b"\0\0\2\0",
    ),
    *(b"BM", b"GIF87a", b"RIFF1234WEBPVP", b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"FORM1234AIFF"),
    *(b"ID3", b"OggS\0", b"MThd\0\0\0\6", b"RIFF1234AVI ", b"RIFF1234WAVE", b"\x1a\x45\xdf\xa3"),
    *(b"\0\0\0\x14ftypisom1234mp42", b"\0\0\0\x10ftypisommp42", b"." * 34 + b"LP", b"\0\1\0\0"),
    *(b"OTTO", b"ttcf", b"wOFF", b"wOF2", b"\x1f\x8b\x08", b"PK\3\4", b"Rar!\x1a\7\0", b"\0asm"),
    *(b"Rar!\x1a\7\1\0", b"t" * 511, *(bytes([byte]) for byte in [*range(33), 127])),
]


def extra_files(chance):
    files = {}
    for number, opening in enumerate(OPENINGS * 6):
        before = chance.choice([b"", b"", b"", b" \n"])
        cut = chance.choice([None, None, None, -1])
        after = chance.choice([b"", b" ", b">", b"\0", b"text", b">text\1"])
        files[f"sniffed/{number}"] = before + opening[:cut] + after
    table = (TOOLS / "go/go/src/mime/type.go").read_text()
    extensions = set(re.findall(r'^\t"(\.\w+)": +"', table, re.MULTILINE)) - {".webm"}
    assert len(extensions) > 50
    return files | {f"typed/a{extension}": b"text" for extension in extensions}


def random_target(chance, paths):
    names = chance.choice(paths).split("/")
    names = names[: chance.choice([None, None, None, -1])]
    names = [quote(name, chance.choice(["", "+&[]"])) for name in names]
    noise = ["", ".", "..", "%2e%2E", "%2F", "index.html", "docs", "%", "%zz", "%00", "%ff", "%5C"]
    for _ in range(chance.choice([0, 0, 0, 1, 1, 3])):
        names.insert(chance.randint(0, len(names)), chance.choice(noise))
    origin = chance.choice([""] * 20 + ["http://test"])
    return f"{origin}/{'/'.join(names)}" + chance.choice([""] * 6 + ["/", "?", "?a=%20&b", "/?/.."])


def random_headers(chance, tag):
    def number():
        return chance.choice(
            [str(chance.randrange(1, 30))] * 12 + ["", "", "x", "+3", " 2", "9" * 19]
        )

    def tags():
        choices = [tag, tag, f"W/{tag}", '"other"', '"a,b"', "*", "bare", ""]
        return chance.choice([", ", ","]).join(chance.choices(choices, k=chance.randint(1, 3)))

    spans = (
        f"{chance.choice([number(), '0'])}-{number()}" for _ in range(chance.choice([1, 1, 2, 3]))
    )
    offered = {
        "Range": (0.5, chance.choice(["bytes="] * 20 + ["lines=", ""]) + ",".join(spans)),
        "If-Match": (0.1, tags()),
        "If-None-Match": (0.15, tags()),
        "If-Range": (
            0.15,
            chance.choice([tag, f"W/{tag}", '"other"', "Wed, 01 Jan 2025 00:00:00 GMT"]),
        ),
        "If-Modified-Since": (0.05, "Wed, 01 Jan 2025 00:00:00 GMT"),
        "If-Unmodified-Since": (0.05, "Wed, 01 Jan 2025 00:00:00 GMT"),
    }
    return {name: value for name, (odds, value) in offered.items() if chance.random() < odds}


def is_canonical(path):
    escaped = (unquote(escape) for escape in re.findall("%..", path))
    return not re.search(r"//|/\.\.?(/|$)", path) and not any(
        re.fullmatch(r"[\w/.~-]", each, re.ASCII) for each in escaped
    )


def as_embedfs(go, sent_path, name, headers):
    """What Go's answer becomes under the deviations in docs/http.md."""
    if go["status"] == 400:
        return {"status": 400}
    if re.search(r"[\0\\\ufffd]", name):
        return {"status": 404}
    if not is_canonical(sent_path):
        return {"status": 301}
    if "/0" in go["headers"].get("Content-Range", "") + str(go.get("parts")):
        return {"status": 200, "body": ""}  # a range of an empty file
    if location := go["headers"].get("Location"):
        path, mark, query = location.partition("?")
        go["headers"]["Location"] = quote(path.encode("latin-1")) + mark + query
    is_listing = go["status"] == 200 and "Accept-Ranges" not in go["headers"]
    if is_listing:
        if go["body"]:
            go["body"] = re.sub(
                '(?<=href=")[^"]*', lambda link: quote(unquote(link[0])), go["body"]
            )
        go["headers"].pop("Content-Length", None)
        if headers.keys() & {"If-Match", "If-None-Match"}:
            return {}  # Go checks no conditions on a listing
    return go


def test_random_requests_get_gos_answers(tmp_path):
    chance = random.Random(7)
    site = tmp_path / "tree/site"
    write_files(site, extra_files(chance))
    built = build_with_cmake(tmp_path, "-DADAPTERS=beast")
    go = {"GOCACHE": str(TOOLS / "go-cache"), "CGO_ENABLED": "0", "GOTOOLCHAIN": "local"}
    oracle = tmp_path / "oracle"
    source = ROOT / "tests/http/oracle.go"
    run(TOOLS / "go/bin/go", "build", "-ldflags=-checklinkname=0", "-o", oracle, source, env=go)

    files = {str(path.relative_to(site)): path for path in site.rglob("*") if path.is_file()}
    del files["large.bin"]
    core = [name.removeprefix("site/") for name in CORPUS["tree"]["files"]]
    requests = [(f"/{quote(name)}", "GET", False) for name in sorted(files)]
    for _ in range(REQUESTS):
        requests.append((random_target(chance, core), chance.choice(["GET"] * 5 + ["HEAD"]), True))

    seen = set()
    with start(built, listings=True) as ours, Server(oracle, site) as theirs:
        for target, method, with_headers in requests:
            sent_path = target.partition("?")[0].removeprefix("http://test")
            path = unquote_to_bytes(sent_path)
            name = posixpath.normpath("/" + path.decode(errors="replace").lstrip("/"))[1:]
            file = files.get(name) or files.get(posixpath.join(name, "index.html"))
            tag = hashlib.sha256(file.read_bytes() if file else b"").hexdigest()[:32]
            headers = random_headers(chance, f'"{tag}"') if with_headers else {}

            got = summary(ours.fetch(target, headers, method))
            expected = as_embedfs(
                summary(theirs.fetch(target, headers, method)), sent_path, name, headers
            )
            if "Content-Length" not in expected.get("headers", {}):
                got["headers"].pop("Content-Length", None)
            assert {key: got.get(key) for key in expected} == expected, (method, target, headers)
            seen.add(got["status"])
    assert seen == {200, 206, 301, 304, 400, 404, 412, 416}
