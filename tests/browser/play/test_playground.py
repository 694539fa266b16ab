"""The playground and the game factory, in Chromium."""

import json
import re
from functools import partial

import pytest
from playwright.sync_api import expect

from games import registry
from tests.browser.playing import PHONE, answered, click, has_length, send, space, start
from tests.browser.visitor import Visitor
from tests.processes import eventually

LINE_GAMES = [name for name, (family, _) in registry.stock_records().items() if family == "line"]


def play_to_the_end(page):
    """Always to the first space on offer. That soon makes a line, or repeats a position."""
    while not page.locator(".headline").count():
        first = page.locator(".reachable > button, .board:not(:has(.reachable)) .cell > button").first
        answered(page, partial(first.click, force=True))


@pytest.mark.slow
def test_a_visitor_plays_every_line_game_to_its_end(page, visitor):
    page.set_viewport_size(PHONE)
    page.goto("/")
    visitor.field("Game").select_option("Connect4")
    expect(page.locator("#id_opponent [value=Perfect]")).to_be_disabled()
    visitor.press("Start the match")
    visitor.sees("Your move")
    assert len(LINE_GAMES) == 17
    for name in LINE_GAMES:
        start(page, game=name, opponent="Random", opponent2="Random")
        play_to_the_end(page)
        expect(page.locator(".headline")).to_have_text(re.compile("You won|You lost|A draw"))


def test_a_match_by_keyboard_alone_while_a_tournament_keeps_the_workers_busy(site, admin, page):
    busy = send(page, "/games/Connect4/benchmark/", check="MCTS-1000", add="MCTS-10000")
    eventually(lambda: site.home.query("SELECT COUNT(*) FROM common_job WHERE lease IS NOT NULL") == [(1,)])

    def focused(attribute):
        return page.evaluate("name => document.activeElement.getAttribute(name)", attribute) or ""

    def tab_to(selector):
        while not page.locator(f"{selector}:focus").count():
            page.keyboard.press("Tab")

    tab_to("#match-form .primary")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tab_to(".cell > *")
    while not page.locator(".headline").count():
        here, there = (
            int(name[6:]) for name in (focused("id"), page.locator(".cell > button").last.get_attribute("id"))
        )
        across, down = there % 3 - here % 3, there // 3 - here // 3
        for key, times in {"Right": across, "Left": -across, "Down": down, "Up": -down}.items():
            for _ in range(times):
                page.keyboard.press(f"Arrow{key}")
        answered(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator("#announcer")).to_contain_text(page.locator(".headline").inner_text())
    assert focused("id") == "headline"
    admin.sees("Your rating, alone")

    assert site.home.query("SELECT COUNT(*) FROM tournaments_tournament WHERE state = 'running'") == [(1,)]
    send(page, f"{busy}do/", do="abort")


def test_a_double_click_or_a_stale_tab_moves_once(page):
    start(page, game="Connect4", opponent="Random")
    click(page, "#one-click")  # off
    stale = page.context.new_page()
    space(page, "4,6").dblclick()
    has_length(page, 2)
    stale.goto(page.url)
    click(stale, space(stale, "1,6"))
    click(page, "#one-click")
    space(page, "4,6").hover()
    for count in (1, 2):  # the bot has replied before the second half of the click
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        has_length(page, 4)
    click(stale, "#accept-move")
    expect(stale.locator(".now")).to_contain_text("already moved on")
    has_length(stale, 4)


def test_a_run_of_automatic_moves_stops_when_asked_on_a_phone(page, visitor):
    page.set_viewport_size(PHONE)
    page.clock.install()
    start(page, game="Connect6-19x19", opponent="Random", adviser="Random")
    assert page.locator("#accept-move").bounding_box()["y"] < 760
    page.check("#zoom")
    assert space(page, "19,19").bounding_box()["width"] >= 38
    page.fill("#threshold", "-0.5")
    click(page, "#set-threshold")
    page.clock.fast_forward(1500)
    page.wait_for_selector("#table:not([data-length='0']) #stop")
    page.dblclick("#stop", delay=150)
    visitor.sees("Automatic moves stopped")
    made = page.locator("#table").get_attribute("data-length")
    page.clock.fast_forward(5000)
    click(page, space(page, "19,19") if space(page, "19,19").get_attribute("name") else space(page, "18,19"))
    has_length(page, made)
    expect(page.locator("#zoom")).to_be_checked()


def test_a_friend_joins_by_link_and_agrees_to_a_draw(browser, admin, page):
    start(page, game="4on7sq", opponent="*link")
    with browser.new_context() as elsewhere:
        friend = Visitor(elsewhere.new_page())
        friend.page.goto(page.input_value("#link"))
        friend.press("Take a seat")
        expect(page.locator("button#space-24")).to_be_visible()
        click(page, "#offer-draw")
        click(page, "button#space-24")
        has_length(friend.page, 1)
        friend.sees("Admin offers a draw")
        friend.button("Agree").click()
        admin.sees("A draw by agreement")


@pytest.mark.slow
def test_a_trainer_invents_a_game_has_an_ai_study_it_and_plays_that_ai(admin, page):
    page.goto("/games/Tic-Tac-Toe/")
    admin.follow("Copy")
    admin.sees("These are the rules of Tic-Tac-Toe")
    admin.fill("In a row", "5")
    admin.sees("A line of 5 does not fit")
    admin.fill("Columns", "21")
    admin.error_beside("Columns", "from 1 to 20")
    with admin.slow_network():
        for label, value in {"In a row": "3", "Columns": "4", "Seconds a turn": "200"}.items():
            admin.fill(label, value)
            page.evaluate("htmx.trigger('#pick', 'redraw')")  # as a pause in the typing would
    admin.sees("on a 4×3 board")
    click(page, space(page, "2,2"), "#draft")
    admin.sees("break a line: 2,2")
    admin.audit("factory")
    click(page, "#try", "#draft")
    click(page, space(page, "1,1"), "#draft")
    expect(page.locator(".cell .piece")).to_have_count(2)
    admin.fill("Name", "Achi")
    admin.press("Save the game")
    admin.error_beside("Name", "already a game")
    admin.fill("Name", "Doughnut")
    admin.press("Save the game")
    admin.sees("Leaderboard")
    assert json.loads(admin.download(admin.link("Export")))["rules"]["locked"] == ["2,2"]

    page.check("[aria-label='Benchmark Random']")
    admin.fill("Add another bot", "MCTS-100")
    admin.press("Run benchmark")
    tournament = page.inner_text("h1").splitlines()[0]

    page.goto(send(page, "/new-ai/", name="Dot", algorithm="logistic-regression"))
    admin.fill("Add a tournament to study", tournament)
    admin.press("Add")
    admin.press("Study now")
    admin.follow("Play")
    admin.field("Help from a bot").select_option("debating")
    admin.field("You move").select_option("First")
    admin.press("Start the match")
    expect(page.locator(".score")).to_have_count(11)
    page.click("#sensitivity summary")
    expect(page.locator(".shift").first).to_be_visible()

    click(page, "#try")
    click(page, ".cell > button[name=pick]")
    click(page, "#overrule")
    admin.sees("A scratch copy of Dot learns from it")
    click(page, "#leave")
    has_length(page, 0)
    click(page, "#one-click")
    while not page.locator(".headline").count():
        click(page, ".cell > button")
    admin.sees("Your rating, debating")
    admin.sees("Review")
