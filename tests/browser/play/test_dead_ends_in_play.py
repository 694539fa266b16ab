"""A match that cannot do what its player expects says so. At both widths."""

from playwright.sync_api import expect

from tests.browser.playing import DESKTOP, PHONE, click, space, start

PROCESSES = "--web 1 --workers 0"
AGENT = """
from games import Agent

class First(Agent):
    def choose(self, position, seconds):
        return position.moves[0]
"""


def seen_at_both_widths(page, words):
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        expect(page.locator("#table").get_by_text(words)).to_be_in_viewport()


def test_beating_an_ai_that_only_its_owner_may_teach(site, page):
    site.home.run("ai", "create", "Shy", "--continuous", "losses")
    start(page, game="Tic-Tac-Toe", opponent="Shy")
    for _ in range(30):  # it has studied nothing, so the top row soon wins
        for name in ("1,1", "2,1", "3,1"):
            if space(page, name).evaluate("space => space.matches('button')"):
                click(page, space(page, name))
        if page.locator(".headline.win").count():
            break
        start(page, game="Tic-Tac-Toe", opponent="Shy")
    seen_at_both_widths(page, "Shy did not learn from this match, since only its owner may teach it.")


def test_playing_an_agent_while_no_worker_runs(site, page, visitor, tmp_path):
    (tmp_path / "first.py").write_text(AGENT)
    site.home.forked("agent", "add", "First", tmp_path / "first.py")
    start(page, game="Tic-Tac-Toe", opponent="First")
    click(page, space(page, "2,2"))
    seen_at_both_widths(page, "no worker is running")
    visitor.press("Cancel the match")
    visitor.sees("The match was cancelled")
