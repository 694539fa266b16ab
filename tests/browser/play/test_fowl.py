import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from games.fowl.bots.solver import solution
from games.fowl.rules import FowlRules

pytestmark = pytest.mark.slow


SHORT = FowlRules(goal=20, chickens=12, wolves=1)  # a quarter of the clicks


def test_a_match_with_optimal_reviewing(site, page, visitor, tmp_path):
    (tmp_path / "short.json").write_text(json.dumps({"family": "fowl", "rules": SHORT.record()}))
    site.home.run("game", "Short", "-i", tmp_path / "short.json", site.home.run("token", "Admin"))
    page.goto("/play/?game=Short&opponent=MaxScore&adviser=Optimal")
    page.get_by_label("You move").select_option("First")
    visitor.press("Start the match")
    table, draw, hold = page.locator(".playground"), page.locator("#choice-draw"), page.locator("#choice-hold")

    def accept():
        length = table.get_attribute("data-length")
        visitor.button("Accept").click()
        expect(table).not_to_have_attribute("data-length", length)
        expect(page.locator("#choice-hold:enabled, .headline")).to_be_visible()

    expect(draw).to_have_attribute("aria-pressed", "true")  # with a turn total of 1, Optimal draws
    i, j = map(int, page.locator(".fowl-race b").all_inner_texts())
    k, odds, chickens, wolves = (float(text.strip("% ")) for text in page.locator(".fowl-figures dd").all_inner_texts())
    assert odds == round(100 * wolves / (chickens + wolves), 1)
    state = np.array([[i, j, k, SHORT.wolves - wolves, SHORT.chickens - chickens]]).T
    for button, (chance,) in zip((draw, hold), solution(SHORT).action_chances(state), strict=True):
        expect(button).to_contain_text(f"{chance:.2%} to win")
    visitor.audit("fowl-playground")

    hold.press("Enter")
    expect(hold).to_have_attribute("aria-pressed", "true")
    while not page.locator(".headline").count():  # one poor choice, and then as advised
        accept()
    expect(page.locator(".fowl-race b").filter(has_text="20")).to_have_count(1)
    visitor.audit("fowl-over")

    page.locator(".ask-review button").click()
    own_faults = page.locator(".tallies li").first.locator("small a[hx-get]")
    expect(own_faults).to_have_text([re.compile("^1 ")])
    own_faults.click()
    expect(page.locator(".finding h2")).to_contain_text("hold")


def test_a_compact_player_goes_from_the_lab_to_its_download(site, page, admin):
    page.get_by_role("link", name="Lab", exact=True).click()
    admin.fill("Name", "Pullet")
    admin.field("Technique").select_option("Decision tree")
    admin.field("Function to approximate").select_option("draws")
    admin.fill("Seed", "1")
    admin.is_refused("Size in bytes", "5", "Train", "takes from 32")
    admin.audit("lab")
    admin.press("Train")
    admin.sees(re.compile("[1-3] of 4 rounds"))
    expect(page.get_by_role("img", name="against round").locator(".colour-0 .dot").first).to_be_attached()

    expect(page.get_by_role("img", name="against bytes").locator(".ring")).to_have_count(1)
    before = page.locator(".fowl-map").inner_html()
    admin.fill("Wolves left", "3")
    admin.press("Show")
    assert page.locator(".fowl-map").inner_html() != before
    admin.audit("lab-player")
    source = admin.download(admin.link("Download C")).decode()
    assert "int fowl_draw(int i, int j, int k, int w, int c)" in source
    assert f"fowl_parameters[{page.locator('.fowl-figures dd').first.inner_text()}]" in source

    admin.follow("Play")
    admin.press("Start the match")
    admin.sees("Pullet")
    expect(page.locator("#choice-draw")).to_be_visible()
