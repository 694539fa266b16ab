"""A guest loses, learns where, and tries again."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.playing import DESKTOP, PHONE, click, send


def lose(page, game):
    """Play the last move on offer against a bot, through the forms and without drawing them, until one is lost."""
    while True:
        address = send(page, "/play/", game=game, opponent="Optimal" if game == "FowlPlay" else "MCTS-100", seat=0)
        while 'id="headline"' not in (text := page.request.get(address).text()):
            step = re.search(r'data-step="(\d+)"', text)[1]
            if picks := re.findall(r'name="pick" value="([^"]+)"', text):
                send(page, f"{address}move/", step=step, move=picks[0 if game == "FowlPlay" else -1])
        if "You lost" in text:
            return address


@pytest.mark.parametrize(
    ("game", "size"),
    [
        ("Connect4", PHONE),
        ("FowlPlay", DESKTOP),
        pytest.param("Reversi", DESKTOP, marks=pytest.mark.slow),
        pytest.param("Kalah", PHONE, marks=pytest.mark.slow),
    ],
)
def test_a_guest_learns_which_move_lost_and_tries_again(page, visitor, game, size):
    page.set_viewport_size(size)
    page.goto(lose(page, game))
    visitor.audit(f"lost-{game}")
    visitor.press("Review: which move lost?")
    expect(page.locator("#review h1")).to_contain_text("Move ")
    visitor.audit(f"review-{game}")
    page.set_viewport_size(size)
    opened, better = page.locator(".finding h2").inner_text(), page.locator("#better").inner_text()
    click(page, "#back", "#review")
    expect(page.locator(".finding h2")).not_to_have_text(opened)
    click(page, page.locator(".chances-chart .target").last, "#review")
    expect(page.locator("#forward")).to_be_disabled()
    click(page, visitor.link("go to that move"), "#review")

    click(page, "#try-again", "#review")
    expect(page.locator("#better")).to_have_count(0)
    click(page, f"#pick button[value='{better}']", "#review")
    visitor.sees("You found it")
    visitor.audit(f"tried-{game}")
    visitor.press("Play on from here")
    expect(page.locator("#table .page-head")).to_contain_text("unrated")
