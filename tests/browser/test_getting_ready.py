"""A visitor asks for a game that is not compiled yet."""

import shutil

import pytest

from common.compiled import cache
from players import precompile
from tests.processes import build_engine
from tests.remote import QUIET_SITE, Remote


@pytest.mark.slow
def test_in_a_browser_the_page_goes_on_by_itself(empty, tmp_path, browser):
    build_engine()
    kernels = shutil.copytree(cache.FOLDER, tmp_path / "kernels", ignore=shutil.ignore_patterns("locks"))
    home = empty.copy(tmp_path / "home")
    home.environment["NUMBA_CACHE_DIR"] = str(kernels)
    with home.running(*QUIET_SITE, 0) as site:
        page = browser.new_page(base_url=Remote(site).address)
        page.set_default_timeout(120_000)
        (kernels / precompile.group_named("grid").entries[0]._cache._file.name).unlink()
        page.goto("/play/?game=Reversi&opponent=Random")
        page.locator("form:has([name=opponent])").evaluate("form => form.requestSubmit()")
        page.get_by_role("heading", name="Getting ready").wait_for()
        page.locator("#table").wait_for()

        (kernels / precompile.group_named("fowl").entries[0]._cache._file.name).unlink()
        begin = {"game": "FowlPlay", "opponent": "Random"}
        page.evaluate(
            """values => {
                values.csrfmiddlewaretoken = document.querySelector("[name=csrfmiddlewaretoken]").value;
                htmx.ajax("POST", "/play/", {source: "#main", target: "#main", values});
            }""",
            begin,
        )
        page.get_by_text("Preparing FowlPlay").wait_for()
        page.get_by_role("heading", name="Fowl").wait_for()
    assert home.query("SELECT COUNT(*) FROM tournaments_livematch") == [(2,)]
