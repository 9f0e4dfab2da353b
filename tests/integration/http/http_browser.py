"""Headless Chromium."""

import json
import os
import re
import select
import shutil
import subprocess

from http_client import PATIENCE, eventually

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

    def evaluate(self, expression):
        found = self.call("Runtime.evaluate", expression=expression, awaitPromise=True)
        return found.get("result", {}).get("value", "")

    def shows(self, text):
        return text in self.evaluate("document.body.innerText")

    def reload(self):
        """Returns once the old page is gone."""
        self.evaluate("window.isOld = true")
        self.call("Page.reload")
        eventually(lambda: self.evaluate("typeof isOld") == "undefined")

    def failures(self):
        """The requests that got an error or no response."""
        statuses = self.network("responseReceived")
        return [
            *(each["response"]["url"] for each in statuses if each["response"]["status"] >= 400),
            *(each for each in self.network("loadingFailed") if not each.get("canceled")),
        ]

    def network(self, kind):
        return [event["params"] for event in self.events if event["method"] == f"Network.{kind}"]

    def load(self, text, paths, method, **params):
        """Waits until the page shows `text`. Gives the response to each of `paths`."""
        self.events.clear()
        self.call(method, **params)
        eventually(lambda: self.shows(text) and self.responses().keys() >= paths)
        return [self.responses()[path] for path in sorted(paths)]

    def responses(self):
        urls = {
            each["requestId"]: each["request"]["url"] for each in self.network("requestWillBeSent")
        }
        return {
            re.sub("^http://[^/]*", "", urls.get(each["requestId"], "")): each
            for each in self.network("responseReceivedExtraInfo")
        }
