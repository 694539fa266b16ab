"""Grid games and the game report, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.playing import PHONE, click, has_length, send, space, start
from tests.browser.visitor import Visitor


@pytest.mark.slow
def test_a_creator_changes_breakthrough_and_a_trainers_ai_learns_the_new_game(site, browser, admin):
    site.home.forked("user", "maker@example.org", "--name", "Maker", "--role", "creator")
    context = browser.new_context(base_url=site.address)
    maker = Visitor(page := context.new_page())
    page.goto(re.search(r"/sign-in/link/\w+/", site.home.forked("login", "Maker").stdout)[0])
    maker.press("Sign in")
    page.goto("/games/Breakthrough/")
    maker.follow("Copy")
    maker.fill("Columns", "4")
    maker.fill("Rows", "5")
    maker.field("Starting pieces").select_option("One row each")
    page.get_by_role("group", name="Steps that capture a piece").get_by_label("Forward", exact=True).check()
    maker.sees("captures by stepping straight forward or diagonally forward")
    maker.sees("Black starts on row 1. White starts on row 5.")
    maker.fill("Name", "Rush")
    maker.audit("grid-factory")
    maker.press("Report")
    maker.sees("A match lasts about")
    maker.audit("report")
    maker.follow("Change or save it")
    maker.press("Save the game")
    maker.sees("Have bots play it")
    maker.audit("own-game")

    start(page, game="Rush", opponent="Random")
    while not page.locator(".headline").count():
        click(page, ".cell > button:has(.piece.black)")
        click(page, ".reachable > button")
    maker.sees(re.compile("has reached the far row|has no move"))
    context.close()

    admin.page.goto(send(admin.page, "/new-ai/", name="Runner", algorithm="logistic-regression"))
    admin.page.fill("[name=coach_game]", "Rush")
    admin.page.fill("[name=coach_matches]", "300")
    admin.press("Train on this game")
    expect(admin.button("Train on this game")).to_be_visible()
    admin.page.goto("/games/Rush/?check=Runner&check=Random")
    admin.press("Run benchmark")
    expect(admin.page.locator(".badge.finished")).to_be_visible()
    won = admin.page.get_by_role("row", name="Runner").get_by_role("cell").nth(2)
    assert int(won.inner_text().split()[0]) >= 75


def test_hexes_and_flips_on_a_phone(visitor, page):
    page.set_viewport_size(PHONE)
    start(page, game="Hex7", opponent="Random")
    first, below = (space(page, name).bounding_box() for name in ("1,1", "1,2"))
    assert first["width"] >= 30 and abs(below["x"] - first["x"] - first["width"] / 2) < 2
    click(page, space(page, "4,4"))
    has_length(page, 2)
    visitor.audit("hex")

    start(page, game="Reversi", opponent="Random")
    expect(page.locator(".reachable")).to_have_count(4)
    click(page, "#one-click")  # off
    click(page, space(page, "4,3"))
    expect(page.locator(".taken")).to_have_attribute("data-space", "4,4")
    visitor.audit("reversi")
