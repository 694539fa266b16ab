import re

import pytest
from playwright.sync_api import expect

PROCESSES = ""  # as many as a newcomer gets


@pytest.mark.slow
def test_a_newcomer_raises_benchmarks_and_plays_an_ai(site, page, visitor):
    page.goto(site.admin_link)
    page.get_by_role("button", name="Sign in").click()
    visitor.audit("home-empty")
    page.get_by_role("link", name="New AI").click()
    page.get_by_label("Name").fill("Ada")
    page.get_by_role("button", name="Create AI").click()

    page.get_by_label("Add a tournament to study").fill("Random 3on5sq 500")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Study now").click()
    expect(page.get_by_role("progressbar")).to_be_visible()

    page.get_by_role("link", name="Learning curves").click()
    expect(page.get_by_role("img", name="Score over 100 predictions").locator(".dot").nth(9)).to_be_attached()
    expect(page.get_by_role("img", name="Score against Random").locator(".dot").nth(4)).to_be_attached()

    page.get_by_role("link", name="Games").click()
    page.get_by_role("link", name=re.compile("^3on5sq")).click()
    page.get_by_label("Benchmark Ada").check()
    page.get_by_label("Benchmark Random").check()
    page.get_by_role("button", name="Run benchmark").click()
    won = page.get_by_role("row", name="Ada").get_by_role("cell").nth(2)
    assert int(won.inner_text().split()[0]) >= 90

    page.get_by_role("link", name="3on5sq").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text(re.compile(r"1\s*Ada\s*\d"))
    page.get_by_role("link", name="Play Ada").click()
    page.get_by_label("You move").select_option("First")
    page.get_by_role("button", name="Start the match").click()
    expect(page.locator(".score")).to_have_count(25)
    assert len(set(page.locator(".score").all_inner_texts())) > 2
    visitor.audit("playground")

    page.get_by_role("button", name=re.compile("^2,2,")).click()  # a move of one's own, and then Ada's advice
    expect(page.get_by_role("heading", name="Your move: 2,2")).to_be_visible()
    while not page.locator(".headline").count():
        length = page.locator(".playground").get_attribute("data-length")
        page.get_by_role("button", name="Accept").click()
        expect(page.locator(".playground")).not_to_have_attribute("data-length", length)
    expect(page.locator(".in-line").nth(2)).to_be_visible()
    expect(page.get_by_text("Your rating, reviewing")).to_be_visible()

    visitor.audit("playground-over")
    visitor.press("Rematch")
    visitor.button("Resign").click()
    visitor.sees("You resigned")

    page.goto("/players/Ada/stats/")
    expect(page.get_by_role("row", name="3on5sq")).to_contain_text("102")

    assert len(site.server.group()) >= 3
    assert site.server.press_ctrl_c() == 0
    assert site.server.group() == []
