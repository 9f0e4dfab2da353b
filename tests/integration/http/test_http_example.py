"""examples/web_server in headless Chromium."""

import gzip
import shutil

from http_browser import Browser
from http_client import Server, eventually
from live_program import Process
from support import LAUNCH, ROOT, run

EXAMPLE = ROOT / "examples/web_server"


def test_the_page_renders_a_reload_gets_304s_and_an_edit_shows(tmp_path):
    source, build = shutil.copytree(EXAMPLE, tmp_path / "src"), tmp_path / "build"
    listing = source / "CMakeLists.txt"
    listing.write_text(listing.read_text().replace("../..", f'"{ROOT}"'))
    run("cmake", "-G", "Ninja", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=Debug")
    run("cmake", "--build", build)
    assert "usage" in run(build / "web_server", "80x", fails=True)

    parts = {"/app.js", "/planets.json", "/style.css", "/vendor/vue.min.js"}
    with Server(build / "web_server", 0) as server, Browser(tmp_path / "profile") as browser:
        site = f"http://127.0.0.1:{server.port}"
        browser.open_tab()
        first = browser.load("Pick one of 8 planets", {"/", *parts}, "Page.navigate", url=site)
        assert [each["statusCode"] for each in first] == [200] * 5
        assert first[-1]["headers"]["Content-Encoding"] == "br"
        eventually(lambda: browser.shows("This is visit 1 "))

        again = browser.load("Pick one of 8 planets", {"/", *parts}, "Page.reload")
        assert [each["statusCode"] for each in again] == [304] * 5
        eventually(lambda: browser.shows("This is visit 2 "))
        assert server.fetch("/api/visits").status == 405

        route = "/planets/mars"
        deep = browser.load("lasts 687 days", {route}, "Page.navigate", url=site + route)
        assert deep[0]["statusCode"] == 200
        assert server.fetch("/missing.js", {"Accept": "*/*"}).status == 404

        old, edited = server.fetch("/style.css"), b"p { color: red }\n" * 50
        with Process(LAUNCH, "watch", build):
            (source / "site/style.css").write_bytes(edited)
            eventually(lambda: server.fetch("/style.css").body == edited)
        asked = {"If-None-Match": old.headers["etag"], "Accept-Encoding": "gzip"}
        assert gzip.decompress(server.fetch("/style.css", asked).body) == edited
