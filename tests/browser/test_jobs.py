"""An import of matches, and the Admin's page of jobs, with a real worker."""

import json

from playwright.sync_api import expect

from tests.games.test_records import episode
from tests.processes import eventually

START = """
from curriculum.study import lessons
from players import directory
from players.ai.algorithms import checked_settings
from tests.helpers import plan
from tournaments.running import lifecycle

lifecycle.start(cup := plan("Connect4", "MCTS-100", "Random", matches=1_000_000, name="Cup"))
lessons.add(ada := directory.create_ai("Ada", checked_settings(), None), [cup])
lessons.study(ada)
"""
MATCHES = "SELECT count(*) FROM tournaments_match"


def test_importing_matches(admin, page):
    page.goto("/tournaments/")
    admin.follow("Import matches")
    admin.fill("Name", "Club night")
    admin.upload("File", b"minutes of the meeting")
    admin.press("Import")
    admin.error_beside("File", "No match can be read")
    admin.audit("import-matches")
    admin.upload("File", b"4545454\n3355 2\n" + json.dumps(episode([0, 4, 0, 4, 0], columns=5, inarow=3)).encode())
    admin.press("Import")
    admin.sees("unfinished after 4 moves")
    admin.sees("made the game Connect3-5x6")
    admin.audit("imported-matches")
    page.get_by_role("link", name="1 match", exact=True).first.click()
    page.get_by_role("link", name="Replay match").click()
    admin.button("Last").click()
    admin.sees("A line of 4 wins")


def test_cancel_stops_a_job_with_those_that_wait_for_it_and_retry_revives_all(site, admin, page):
    def row(words):
        return page.get_by_role("listitem").filter(has_text=words).filter(has=page.get_by_role("button"))

    def recorded_more():
        before = site.home.query(MATCHES)
        eventually(lambda: site.home.query(MATCHES) > before, site.server.log.read_text)

    site.home.manage("shell", "-c", START)
    eventually(lambda: page.goto("/jobs/") and row("Tournament: Cup").count() and "waiting" in row("Ada").inner_text())
    recorded_more()
    admin.press("Cancel tournament Cup")
    for words in ("Tournament: Cup", "Study: Ada"):
        expect(row(words).locator(".badge")).to_have_text("cancelled")
    expect(row("Batch")).to_have_count(0)
    admin.audit("jobs-cancelled")
    admin.press("Retry tournament Cup")
    expect(row("Study: Ada").locator(".badge")).to_have_text("waiting")
    recorded_more()
