"""Games from Python files, played to their ends."""

import random

import pytest
from playwright.sync_api import expect

from games.authored.family import STOCK
from tests.authored.texts import FILES
from tests.browser.playing import DESKTOP, PHONE, click, start

pytestmark = pytest.mark.slow
PROCESSES = "--web 1 --workers 0"
OPEN = "#pick .drawn:visible button"


def play_to_the_end(page, visitor, name, screen, **choices):
    page.set_viewport_size(screen)
    start(page, game=name, opponent="MCTS-100", **choices)
    dice, taps = random.Random(1), 0
    while True:
        expect(page.locator(f"{OPEN}, .headline").first).to_be_visible()
        if page.locator(".headline").count():
            return
        if taps == 9 and screen == PHONE:
            visitor.audit(f"file-{name}")
            page.set_viewport_size(PHONE)
        going_on = page.locator("#pick .drawn button[form=accept], #pick .follows button")
        buttons = going_on if going_on.count() else page.locator(OPEN)
        click(page, buttons.nth(dice.randrange(buttons.count())))
        taps += 1


@pytest.mark.parametrize("name", STOCK)
@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_each_stock_game_can_be_played_to_its_end(page, visitor, name, screen):
    play_to_the_end(page, visitor, name, screen)


def test_a_file_that_draws_nothing_is_played_on_its_fields_with_advice(site, page, visitor):
    oware = FILES.parents[2] / "redscience" / "bench" / "game_files" / "oware.py"
    site.home.run("game", "Oware", "-i", oware, site.home.run("token", "Admin"))
    play_to_the_end(page, visitor, "Oware", PHONE, adviser="MCTS-100")
