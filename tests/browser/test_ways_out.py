"""Wherever a newcomer could get stuck, the page says what to do next: on a phone and on a desktop."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor

WIDTHS = (390, 1200)
STOCK = "Random Tic-Tac-Toe 500"


@pytest.fixture(scope="module")
def empty(empty):
    """Reports on this site take a second."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPORT_SECONDS", "1")
        yield empty


@pytest.fixture(scope="module")
def trainer(browser, site, admin_cookies):
    """One page serves all of these tests, as opening one takes longer than most of them do."""
    context, errors = browser.new_context(base_url=site.address), []
    context.add_cookies(admin_cookies)
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("dialog", lambda dialog: dialog.accept())
    yield Visitor(page)
    context.close()
    assert errors == []


def shown_at_both_widths(locator):
    for width in WIDTHS:
        locator.page.set_viewport_size({"width": width, "height": 760})
        locator.scroll_into_view_if_needed()
        expect(locator).to_be_in_viewport(ratio=0.99)
        assert locator.page.evaluate("document.documentElement.scrollWidth") <= width


def create_ai(trainer, name, strongest=False):
    trainer.page.goto("/new-ai/")
    trainer.fill("Name", name)
    trainer.field("Strongest").set_checked(strongest)
    trainer.press("Create AI")


@pytest.mark.parametrize("width", WIDTHS)
def test_a_term_explains_itself_to_a_tap_and_to_the_keyboard(trainer, width):
    page = trainer.page
    page.set_viewport_size({"width": width, "height": 760})
    page.goto("/games/Achi/")
    term, explanation = trainer.link("Rating"), page.get_by_role("dialog", name="rating")
    term.press("Enter")
    expect(explanation).to_contain_text("estimate of a player’s skill")
    expect(explanation).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Escape")
    expect(explanation).to_be_hidden()
    expect(term).to_be_focused()
    term.click()
    explanation.get_by_role("link", name="More in the manual").click()
    expect(page.get_by_role("heading", name="Ratings", exact=True)).to_be_in_viewport()


def test_a_strongest_ais_next_step_is_coaching(trainer):
    create_ai(trainer, "Deep", strongest=True)
    expect(trainer.page.locator("main .primary")).to_have_text("Train on this game")
    shown_at_both_widths(trainer.button("Train on this game"))


def test_tuning_or_examining_at_a_game_that_was_never_studied_warns(trainer):
    page = trainer.page
    create_ai(trainer, "Blank")
    trainer.unfold("other settings")
    trainer.field("Rules tuning").select_option("Connect4 Tuned")
    trainer.press("Save")
    shown_at_both_widths(page.get_by_text("Blank has not studied Connect4, so it cannot be tuned"))
    trainer.follow("Stats")
    trainer.field("A solved game").select_option("Tic-Tac-Toe")
    trainer.press("Exam")
    trainer.sees("Its mistakes")
    shown_at_both_widths(page.get_by_text("Blank has not studied Tic-Tac-Toe"))


def test_a_fork_that_tunes_itself_shows_progress_a_total_and_stop(site, trainer):
    page = trainer.page
    site.home.run("ai", "create", "Ada")
    site.home.run("ai", "train", "Ada", "Connect4", "--matches", 5)
    site.home.run("ai", "study", "Ada", "--tournament", STOCK)
    site.home.query("DELETE FROM curriculum_strength")  # measuring it would take the worker a while

    def tune_a_fork(game, lookahead):
        page.goto("/players/Ada/")
        trainer.press("Fork")
        trainer.fill("Lookahead", lookahead)
        trainer.field("Rules tuning").select_option(f"{game} Tuned")
        trainer.press("Study now")

    tune_a_fork("Connect4", "10")  # which would take a minute
    shown_at_both_widths(page.locator(".progress", has_text="of 3 sliders"))
    shown_at_both_widths(trainer.button("Stop tuning"))
    trainer.press("Stop tuning")
    trainer.sees("It was stopped")
    expect(trainer.link("Play")).to_be_visible()

    tune_a_fork("Tic-Tac-Toe", "0")
    expect(trainer.link("Play")).to_be_visible()
    shown_at_both_widths(page.get_by_role("heading", name="Tic-Tac-Toe Tuned"))


def test_one_of_each_studies_the_chosen_game_and_says_who_won(trainer):
    page = trainer.page
    page.goto("/one-of-each/")
    trainer.fill("Name prefix", "Lab")
    trainer.fill("Game", "Tic-Tac-Toe")
    trainer.press("Raise seven AIs")
    expect(page.locator("#verdict")).to_contain_text("Lab-", timeout=120_000)
    shown_at_both_widths(page.locator("#verdict"))
    page.goto("/players/Lab-perceptron/")
    expect(page.locator("#learned")).to_contain_text(STOCK)


@pytest.mark.parametrize("width", WIDTHS)
def test_a_chosen_file_outlives_a_refresh_and_a_refused_name(trainer, width):
    page, rules = trainer.page, b'{"family": "line", "rules": {"clock": %d}}' % (width // 10)
    page.set_viewport_size({"width": width, "height": 760})
    page.goto("/import-game/")
    trainer.upload("File", rules)
    page.reload()
    trainer.sees("is kept as it was")
    trainer.fill("Name", "Achi")
    trainer.press("Import")
    trainer.error_beside("Name", "already a game")
    trainer.sees("is kept as it was")
    trainer.fill("Name", f"Kept{width}")
    trainer.press("Import")
    trainer.sees(f"A turn has {width // 10} seconds")
    page.goto("/import-game/")
    expect(trainer.field("File")).to_have_value("")


def test_an_unfair_games_report_says_what_to_try_and_then_shows_the_last_draft(trainer):
    page = trainer.page
    page.goto("/new-game/?copy=Hex7")
    for side in ("Columns", "Rows"):
        trainer.fill(side, "4")
    expect(page.locator("#words")).to_contain_text("4×4")
    trainer.press("Report")
    shown_at_both_widths(page.get_by_text("Tick Swap rule"))
    trainer.follow("Try a change")
    trainer.field("Swap rule").check()
    expect(page.locator("#words")).to_contain_text("may swap colours")
    trainer.press("Report")
    shown_at_both_widths(page.locator("#last-draft table"))
    expect(page.locator("#last-draft tbody tr")).to_have_count(2)
