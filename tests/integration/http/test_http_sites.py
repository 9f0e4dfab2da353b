"""Real sites, embedded by the manual's recipe, in Chromium."""

import contextlib
import shutil

import pytest
from http_browser import Browser
from http_client import eventually
from http_recipe import build_recipe, running_recipe
from support import ROOT, WITH_NODE, run
from support.project import Project
from support.trees import write_files

pytestmark = pytest.mark.matrix


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    """One project for every site, so that the server is compiled once."""
    return Project(tmp_path_factory.mktemp("recipe"))


@contextlib.contextmanager
def visiting(recipe, dist):
    shutil.rmtree(recipe.source / "dist", ignore_errors=True)
    shutil.copytree(dist, recipe.source / "dist", copy_function=shutil.copy)
    if recipe.program().exists():
        recipe.build()
    else:
        build_recipe(recipe)
    with running_recipe(recipe) as server, Browser(dist.parent / "profile") as browser:
        browser.open_tab()
        browser.call("Page.navigate", url=f"http://127.0.0.1:{server.port}/")
        yield server, browser


def build_site(name, folder):
    site = shutil.copytree(ROOT / "tests/http/sites" / name, folder / name)
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", cwd=site, env=WITH_NODE)
    run("npm", "run", "build", cwd=site, env=WITH_NODE)
    return site / "dist"


def follow_links(browser, pages):
    """Reloads each page, and follows its link to the next. A page is a path and some texts."""
    for path, *texts in pages:
        for step in [browser.reload, lambda: browser.evaluate("document.links[0]?.click()")]:
            eventually(lambda texts=texts: browser.failures() or all(map(browser.shows, texts)))
            assert browser.failures() == []
            assert browser.evaluate("location.pathname") == path
            step()


def test_a_vue_app_with_lazy_routes(recipe, tmp_path):
    with visiting(recipe, build_site("vue", tmp_path)) as (_, browser):
        follow_links(browser, [("/", "The home page"), ("/blog/first", "The first post")])
        assert any(path.startswith("/assets/_") for path in browser.responses())


def test_a_sveltekit_site(recipe, tmp_path):
    pages = {"/": "The home page", "/blog": "All posts", "/blog/first": "The first post"}
    with visiting(recipe, build_site("sveltekit", tmp_path)) as (server, browser):
        follow_links(browser, [(*page, "Scripts run") for page in pages.items()])
        # The browser would show the right page even if it got the fallback.
        for path, text in pages.items():
            assert text in server.fetch(path, {"Accept": "text/html"}).body.decode()


def test_a_service_worker_can_cache_the_index_page(recipe, tmp_path):
    worker = """
        oninstall = (event) => event.waitUntil(caches.open("a").then((c) => c.add("/index.html")));
        onfetch = (event) => event.respondWith(caches.match("/index.html"));"""
    page = """<link rel="icon" href="data:,"><p>Home</p>
        <script>navigator.serviceWorker.register("/worker.js")</script>"""
    write_files(tmp_path / "dist", {"index.html": page, "worker.js": worker})
    with visiting(recipe, tmp_path / "dist") as (_, browser):
        eventually(lambda: browser.shows("Home"))
        assert browser.evaluate("navigator.serviceWorker.ready.then(() => true)") is True
        browser.reload()
        eventually(lambda: browser.failures() or browser.shows("Home"))
        assert browser.failures() == []
        assert browser.evaluate("navigator.serviceWorker.controller !== null") is True
