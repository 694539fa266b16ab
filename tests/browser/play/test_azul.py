"""Azul in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.playing import PHONE, click, has_length, start

pytestmark = pytest.mark.slow


PROCESSES = "--web 1 --workers 0"


def test_a_whole_match_on_a_phone(page, visitor):
    page.set_viewport_size(PHONE)
    start(page, game="Azul", opponent="Azul-Greedy")
    click(page, "#one-click")  # off, until later
    click(page, "button.azul-pile")
    expect(page.locator(".azul-line.open")).to_have_count(6)
    expect(page.locator("#line-1")).to_be_focused()
    click(page, "#line-5")
    expect(page.locator("#line-5 .ghost").first).to_be_visible()
    click(page, "#line-5")
    has_length(page, 7)  # five deals, and a move each

    held = page.locator(".own .azul-line:nth-child(9) .tile").first.get_attribute("class").split()[1]
    click(page, f"button.azul-pile:not(:has(.{held}))")
    click(page, "#line-5")
    expect(page.get_by_role("status")).to_have_text(f"Line 5 holds {held}, and a line holds only one colour.")
    expect(visitor.button("Accept")).to_be_disabled()
    visitor.audit("azul-refused")

    page.set_viewport_size(PHONE)
    click(page, "#one-click")
    explained = False
    while not page.locator(".headline").count():
        if not explained and page.locator(".azul-breakdown[open]").count():
            explained = True
            visitor.sees("Round 1 scoring: 0 →")
            expect(page.locator(".azul-side:not(.own) .azul-breakdown")).to_contain_text(
                re.compile(r"Row \d: \w.*\+\d")
            )
        click(page, "button.azul-pile")
        click(page, ".azul-line.open")
    assert explained
    visitor.sees(re.compile(r"Bonus: \d complete row"))
    mine, theirs = (int(text.split()[-1]) for text in page.locator(".azul-points").all_text_contents())
    if mine != theirs:
        expect(page.locator(".headline")).to_have_text("You won" if mine > theirs else "You lost")
    visitor.audit("azul-over")


def test_a_trainer_tunes_a_bot_and_takes_its_advice(admin, page):
    page.goto("/players/Azul-Master/")
    admin.follow("Options")
    admin.is_refused("Nodes", "7", "Create variant", "Nodes must be a whole number from 100")
    admin.fill("Nodes", "20000")
    admin.fill("Name of the variant", "Apprentice")
    admin.audit("bot-options")
    admin.press("Create variant")
    admin.sees("Apprentice is ready")

    start(page, game="Azul", opponent="Azul-MCTS", adviser="Apprentice", augmentation="debating")
    admin.sees("Apprentice proposes it")
    expect(page.locator(".azul-line .azul-score")).to_have_count(6)
    admin.audit("azul-advised")
    click(page, "#try")
    admin.sees("A trial of")
    click(page, "#leave")
    click(page, ".azul-line.selected")
    has_length(page, 7)
