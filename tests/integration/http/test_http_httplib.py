"""mount(), beside the rest of a cpp-httplib server."""

import pytest
from http_checks import PREFIXES, check_error_handler, check_mount
from http_client import Server


@pytest.mark.parametrize(("prefix", "spelt"), PREFIXES)
def test_httplib_mounts_under_any_prefix_beside_other_routes(by_meson, prefix, spelt):
    check_mount(by_meson, prefix, spelt)


def test_httplib_survives_a_long_target_on_a_small_stack(by_meson):
    with Server("prlimit", f"--stack={512 * 1024}", by_meson / "httplib_server") as server:
        for size in [*range(8, 80), 1023, 1024]:
            assert server.fetch("abc.txt".rjust(size, "/")).status == (200 if size == 8 else 301), (
                size
            )
        for size in [1025, 8000]:
            assert server.fetch("abc.txt".rjust(size, "/")).status == 404, size


@pytest.mark.parametrize("page", ["", "<h1>The program has its own page for errors</h1>"])
def test_an_error_handler_may_replace_our_errors(sanitized, page):
    check_error_handler(sanitized, page)
