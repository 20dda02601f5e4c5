import json
import os
from contextlib import ExitStack
from importlib.util import find_spec
from typing import NamedTuple

import pytest

from tsurube import client
from tsurube.cli.group import run
from tsurube.demo.server import Reply, serving
from tsurube.demo.shops import running_shops
from tsurube.searching.one_site import browser_fallback
from tsurube.web import network
from tsurube.web.browser.chromium import find_chromium


@pytest.fixture(autouse=True)
def _fresh_process_state(monkeypatch, request):
    """Ports are reused between tests, and a developer's proxy must not see their traffic."""
    network.shared().__init__()
    client._default._memory.__init__()
    # A search that fails tries a browser, which only the tests that ask for one should wait for.
    if "chromium" not in request.fixturenames:
        monkeypatch.setattr(browser_fallback, "has_browser", lambda: False)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


class Served(str):
    """A site's URL, with no closing slash. `calls` are the requests that it has had."""

    calls: list

    @property
    def paths(self):
        return [call.path for call in self.calls if call.path != "/robots.txt"]


@pytest.fixture
def serve():
    """Start a site: a function of a Call, or a dict from path to a page, Reply or such function."""

    def start(site, tls=None):
        calls = []

        def app(call):
            calls.append(call)
            answer = site.get(call.path, Reply("", 404)) if isinstance(site, dict) else site
            return answer(call) if callable(answer) else answer

        served = Served(stack.enter_context(serving(app, tls)))
        served.calls = calls
        return served

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def shops():
    with running_shops() as urls:
        yield urls


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def chromium():
    """Chromium's path. Without it a test is skipped, or fails if TSURUBE_REQUIRE_BROWSER is set."""
    path = find_chromium()
    if not path or not find_spec("playwright"):
        stop = pytest.fail if os.environ.get("TSURUBE_REQUIRE_BROWSER") else pytest.skip
        stop("Playwright is not installed" if path else "found no Chromium; set TSURUBE_CHROMIUM")
    return path


@pytest.fixture(scope="module")
def chromium_page(chromium):
    """A Playwright page, for comparing with. It can reach loopback only."""
    from playwright.sync_api import sync_playwright

    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
