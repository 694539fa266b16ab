"""The playground, the replay and the home page when things happen quickly, late or in another tab. All on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.playing import PHONE, click, has_length, send, space, start
from tests.browser.visitor import Visitor


@pytest.fixture(autouse=True)
def _phone(page):
    page.set_viewport_size(PHONE)


@pytest.fixture
def friend(browser, site):
    with browser.new_context(base_url=site.address, viewport=PHONE) as elsewhere:
        yield Visitor(elsewhere.new_page())


def join(friend, page):
    friend.page.goto(page.url)
    friend.press("Take a seat")


def hold(visitor, key, repeats):
    with visitor.slow_network():
        for _ in range(repeats):
            visitor.page.keyboard.down(key)
        visitor.page.keyboard.up(key)


def hide(page, hidden):
    """Headless Chromium never hides a tab."""
    page.evaluate(
        """value => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def matches(site):
    return site.home.query("SELECT COUNT(*) FROM tournaments_livematch")[0][0]


def test_a_visitor_moves_on_the_home_pages_board_and_starts_one_match(site, page, visitor):
    page.goto("/")
    expect(space(page, "3,3")).to_be_in_viewport(ratio=1)
    before = matches(site)
    with page.expect_navigation():
        page.evaluate("for (const space of [2, 2, 4]) document.getElementById(`space-${space}`).click()")
    has_length(page, 2)
    expect(space(page, "3,1")).to_have_attribute("aria-label", "3,1, X")
    assert matches(site) == before + 1
    page.goto("/games/")
    page.wait_for_function("() => document.querySelector('.games img').naturalWidth")
    visitor.audit("games")


def test_back_on_the_home_page_the_controls_agree_and_a_double_click_has_started_one_match(site, page, visitor):
    page.goto("/")
    before = matches(site)
    visitor.field("Game").select_option("3P-Notakto")
    visitor.field("Opponent").select_option("Random")
    visitor.button("Start the match").dblclick()
    page.wait_for_selector("#table")
    page.go_back()
    visitor.sees("Your unfinished matches")
    expect(visitor.field("Game")).to_have_value("3P-Notakto")
    expect(visitor.field("Opponent")).to_have_value("Random")
    expect(visitor.field("Second opponent")).to_be_visible()
    assert matches(site) == before + 1


def test_a_link_to_a_bot_that_cannot_play_keeps_that_bot_and_says_why(page, visitor):
    page.goto("/play/?game=Connect4&opponent=Perfect")
    visitor.error_beside("Opponent", "Perfect cannot play Connect4")
    visitor.press("Start the match")
    visitor.error_beside("Opponent", "Perfect cannot play Connect4")


def test_quick_clicks_on_a_board_all_count(page, visitor):
    start(page, game="Connect6-19x19", opponent="*guest")
    with visitor.slow_network():
        for name in ("1,1", "1,1", "2,2", "2,2", "3,3"):
            space(page, name).click()
    visitor.sees("to move: 3,3")
    has_length(page, 2)
    space(page, "4,4").hover()
    page.mouse.down()
    page.evaluate("htmx.ajax('GET', location.href, { source: '#table', target: '#table' })")
    page.mouse.up()
    visitor.sees("to move: 4,4")


def test_a_held_arrow_key_counts_every_step_of_a_trial_and_of_a_replay(page, visitor):
    start(page, game="4on7sq", opponent="Random", adviser="Random", augmentation="debating")
    click(page, "#try")
    page.focus("#forward")
    hold(visitor, "ArrowRight", 4)
    expect(page.locator(".side .history li").nth(4)).to_have_attribute("aria-current", "step")
    click(page, "#leave")
    for _ in range(3):
        click(page, "#accept-move")
    click(page, "#resign")
    visitor.follow("Replay")
    hold(visitor, "ArrowRight", 5)
    visitor.sees("Move 5 of 6")
    hold(visitor, "ArrowLeft", 3)
    visitor.sees("Move 2 of 6")
    visitor.button("Last").click()
    visitor.sees("Move 6 of 6")


def test_a_held_arrow_key_counts_every_step_of_a_losing_line(admin, page):
    page.goto(send(page, "/players/Random/verify/", game="Tic-Tac-Toe"))
    page.locator("a[href*=losing-line]").click()
    admin.sees("The start")
    hold(admin, "ArrowRight", 4)
    admin.sees("Move 4 of")


def test_a_threshold_is_kept_while_typed_refused_in_view_and_stopped_in_the_others_turn(page, visitor, friend):
    start(page, game="4on7sq", opponent="*link", adviser="Random")
    join(friend, page)
    click(page, "#accept-move")
    page.locator("#threshold").press_sequentially("-0.")
    has_length(friend.page, 1)
    click(friend.page, ".cell > button")
    has_length(page, 2)
    page.keyboard.type("5x")
    page.keyboard.press("Enter")
    visitor.error_beside("Play proposals that score above", "-0.5x")
    expect(page.locator(".field-error")).to_be_focused()
    expect(page.locator(".field-error")).to_be_in_viewport()

    page.fill("#threshold", "-0.5")
    page.keyboard.press("Enter")
    has_length(page, 3)
    for top in (0, 9999):
        page.evaluate("top => scrollTo(0, top)", top)
        expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    visitor.sees("Automatic moves stopped")
    has_length(friend.page, 3)
    click(friend.page, ".cell > button")
    has_length(page, 4)
    visitor.sees("Your move")
    visitor.audit("stopped")


def test_a_hidden_tab_is_called_to_move_and_its_clock_waits_and_a_cancelled_rematch_is_told(page, visitor, friend):
    start(page, game="Tic-Tac-Toe", opponent="*link")
    hide(page, True)
    join(friend, page)
    expect(page).to_have_title("Your move · Tic-Tac-Toe · redscience")
    friend.sees("has not seen the match begin")
    expect(page.get_by_role("timer")).to_have_count(0)
    hide(page, False)
    for each in (page, friend.page):
        expect(each.get_by_role("timer")).to_be_visible()

    click(page, space(page, "2,2"))
    has_length(friend.page, 1)
    click(page, "#undo")
    expect(friend.button("Decline")).to_be_in_viewport()
    friend.button("Decline").click()
    visitor.sees("declined the request to undo")
    click(page, "#resign")
    visitor.press("Rematch")
    friend.sees("asked for a rematch")
    friend.audit("rematch")
    friend.press("Call it off")
    visitor.sees("called off the rematch")


def test_moving_after_signing_in_as_someone_else_in_another_tab_asks_to_sign_in_again(site, friend, admin_cookies):
    page = friend.page  # this one may log the refusal
    page.context.add_cookies(admin_cookies)
    start(page, game="Tic-Tac-Toe", opponent="Random")
    site.home.run("user", "other@example.org")
    other_tab = page.context.new_page()
    other_tab.goto(re.search(r"/sign-in/link/\w+/", site.home.run("login", "other@example.org"))[0])
    with other_tab.expect_navigation():
        other_tab.get_by_role("main").get_by_role("button").click()
    space(page, "2,2").click()
    expect(page.locator("#offline")).to_contain_text("sign in again", ignore_case=True)
    expect(page.locator("#offline")).to_be_in_viewport()
