from dataclasses import dataclass

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.conftest import find_chromium
from tests.processes import Home, Running

expect.set_options(timeout=60_000)
# No page lives long enough to repay an optimising compiler, or a process for the GPU.
THRIFT = ["--js-flags=--no-maglev --no-turbofan --single-threaded", "--disable-gpu", "--in-process-gpu"]

# While moves are being shown, a second board lies over the real one, and a test would find its parts twice.
SKIPPING_MOVES = """new MutationObserver(() => {
    if (document.querySelector(".frames")) document.getElementById("skip").click();
}).observe(document, { childList: true, subtree: true })"""


@dataclass
class Site:
    home: Home
    server: Running
    address: str
    admin_link: str


@pytest.fixture(scope="module")
def site(request, empty, tmp_path_factory):
    """`serve`, with real workers. Each process takes seconds to start, so a module that needs more says so."""
    home = empty.copy(tmp_path_factory.mktemp("site") / "home")
    processes = getattr(request.module, "PROCESSES", "--web 1 --workers 1").split()
    with home.running("--port", 0, "--no-ready-made", *processes) as server:
        link = server.printed(r"http\S+/sign-in/link/\w+/")
        yield Site(home, server, link.partition("/sign-in")[0], link)
        assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=THRIFT)


@pytest.fixture
def page(request, browser, site):
    """A page that fails its test if it logs an error. It presses Skip, unless its module says `WATCHES_MOVES`."""
    watches_moves = getattr(request.module, "WATCHES_MOVES", False)
    context = browser.new_context(base_url=site.address, reduced_motion="no-preference" if watches_moves else "reduce")
    errors = []
    if not watches_moves:
        context.add_init_script(SKIPPING_MOVES)
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert errors == []


@pytest.fixture
def visitor(page):
    return Visitor(page)


@pytest.fixture(scope="module")
def admin_cookies(browser, site):
    context = browser.new_context()
    page = context.new_page()
    page.goto(site.admin_link)
    Visitor(page).press("Sign in")
    page.close()
    return context.cookies()


@pytest.fixture
def admin(visitor, admin_cookies):
    visitor.page.context.add_cookies(admin_cookies)
    visitor.page.goto("/")
    return visitor
