"""examples/web_server in headless Chromium."""

import json
import os
import re
import select
import shutil
import subprocess

from support import ROOT, run
from test_http_servers import PATIENCE, Server, eventually

EXAMPLE = ROOT / "examples/web_server"
CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--remote-debugging-pipe",
]


class Browser:
    """One tab, driven through the DevTools protocol, spoken on descriptors 3 and 4."""

    def __init__(self, profile):
        chromium = shutil.which("chromium")
        assert chromium, "chromium is not on PATH"
        flags = [*CHROMIUM_FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            [
                "sh",
                "-c",
                'exec "$@" 3<&0 4>&1 >/dev/null 2>&1',
                "sh",
                chromium,
                *flags,
                "about:blank",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.events, self.tab = b"", [], {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)

    def open_tab(self):
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Network.enable")

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.tab}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        return message.get("result", {})

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = self.process.stdout.read(1 << 16)
            assert more, "Chromium ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        return json.loads(text)

    def shows(self, text):
        found = self.call("Runtime.evaluate", expression="document.body.innerText")
        return text in found.get("result", {}).get("value", "")

    def load(self, text, paths, method, **params):
        """Waits until the page shows `text`. Gives the response to each of `paths`."""
        self.events.clear()
        self.call(method, **params)
        eventually(lambda: self.shows(text) and self.responses().keys() >= paths)
        return [self.responses()[path] for path in sorted(paths)]

    def responses(self):
        def of(kind):
            return [
                event["params"] for event in self.events if event["method"] == f"Network.{kind}"
            ]

        urls = {each["requestId"]: each["request"]["url"] for each in of("requestWillBeSent")}
        return {
            re.sub("^http://[^/]*", "", urls.get(each["requestId"], "")): each
            for each in of("responseReceivedExtraInfo")
        }


def test_the_page_renders_and_a_reload_gets_304s(tmp_path):
    build = tmp_path / "build"
    run("cmake", "-G", "Ninja", "-S", EXAMPLE, "-B", build)
    run("cmake", "--build", build)
    assert "usage" in run(build / "web_server", "80x", fails=True)

    parts = {"/app.js", "/planets.json", "/style.css", "/vendor/vue.min.js"}
    with Server(build / "web_server", 0) as server, Browser(tmp_path / "profile") as browser:
        site = f"http://127.0.0.1:{server.port}"
        browser.open_tab()
        first = browser.load("Pick one of 8 planets", {"/", *parts}, "Page.navigate", url=site)
        assert [each["statusCode"] for each in first] == [200] * 5
        assert first[-1]["headers"]["Content-Encoding"] == "br"

        again = browser.load("Pick one of 8 planets", {"/", *parts}, "Page.reload")
        assert [each["statusCode"] for each in again] == [304] * 5

        route = "/planets/mars"
        deep = browser.load("lasts 687 days", {route}, "Page.navigate", url=site + route)
        assert deep[0]["statusCode"] == 200
        assert server.fetch("/missing.js", {"Accept": "*/*"}).status == 404
