"""No spelling of a path gets past a route that guards its prefix."""

import random
import re

from http_builds import KINDS, REPORT, each_kind, start

GUARDED = "/admin/report.json"
SLASHES = [
    "//",
    "/./",
    "/x/../",
    "/../",
    "/docs/%2e%2E/",
    "%2F",
    "/%2f",
    "%252F",
    "\\",
    "%5C",
    "/;/",
    "./",
]
ORIGINS = ["http://test", "HTTPS://test:1", "//test", "http:", "?", "#"]
ENDINGS = ["/", "/.", "/x/..", "?", "?/..", "#", "#/..", "%00", "%20", ";"]


def spell(chance):
    """The guarded path, with a few of its bytes spelt in another way."""
    pieces = list(GUARDED)
    for at in chance.sample(range(len(pieces)), chance.choice([0, 1, 1, 2])):
        code = ord(pieces[at])
        forms = [f"%{code:02x}", f"%{code:02X}", f"%25{code:02x}", f"%u{code:04x}"]
        pieces[at] = chance.choice([*forms, pieces[at].upper()])
    for at in (at for at, byte in enumerate(GUARDED) if byte == "/" and chance.random() < 0.4):
        pieces[at] = chance.choice(SLASHES)
    origin = chance.choice([""] * 20 + ORIGINS)
    return origin + "".join(pieces) + chance.choice([""] * 20 + ENDINGS)


@each_kind
def test_no_spelling_gets_past_a_prefix_check(sanitized, kind):
    chance = random.Random(15)
    led_to_the_guard = 0
    with start(sanitized, routes=True, **KINDS[kind]) as server:
        for target in sorted({spell(chance) for _ in range(1500)}):
            reply = server.fetch(target)
            assert reply.status in (301, 400, 401, 404), target
            if reply.status == 301:
                followed = server.fetch(resolve(target, reply.headers["Location"]))
                assert followed.body != REPORT, target
                led_to_the_guard += followed.status == 401
    assert led_to_the_guard > 100


def resolve(target, location):
    """Where a relative location leads, by RFC 3986. urljoin() would drop empty segments."""
    path = re.sub(r"(?i)^https?://[^/]*|[?#].*", "", target)
    names = []
    for name in [*path.split("/")[1:-1], *location.split("/")]:
        if name == "..":
            del names[-1:]
        elif name != ".":
            names.append(name)
    return "/" + "/".join(names)


def test_without_the_guard_the_file_is_served(server):
    assert server.fetch(GUARDED).body == REPORT
