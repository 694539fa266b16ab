"""A designer's whole job in the editor of games in Python."""

import pytest
from playwright.sync_api import expect

from games.authored.family import STOCK
from tests.browser.playing import PHONE, click
from tests.browser.visitor import Visitor

pytestmark = pytest.mark.slow
KALAH = STOCK["Kalah"]["source"]
SEEDS_LINE = KALAH.splitlines().index("SEEDS = 4") + 1


def text_of(page):
    return page.evaluate("ace.edit('code').getValue()")


def retype(page, old, new):
    page.evaluate(
        "old => { const code = ace.edit('code'); code.find(old, { caseSensitive: true }); code.focus() }", old
    )
    page.keyboard.type(new)


def has_board(page, pits):
    expect(page.locator("#pick:not([aria-busy]) .drawn pre")).to_contain_text(pits)


def test_a_designer_changes_kalah_mends_a_mistake_reads_the_report_and_sends_the_link(site, browser, admin, page):
    page.goto("/games/")
    admin.follow("New game")
    admin.audit("new-game")
    admin.follow("Write a game in Python")
    admin.field("Start from").select_option("Kalah")
    admin.press("Load")
    admin.sees("These are the rules of Kalah.")
    admin.audit("game-editor")

    retype(page, "SEEDS = 4", "SEEDS = three")
    expect(page.locator("#code .mistake-note")).to_contain_text("three")
    expect(page.locator("#code .mistake-number")).to_have_text(str(SEEDS_LINE))
    admin.audit("editor-mistake")
    admin.button(f"Line {SEEDS_LINE}").click()
    for _ in "three":
        page.keyboard.press("Backspace")
    page.keyboard.type("3")
    has_board(page, "3 3 3 3 3 3")
    expect(page.locator("#code .mistake-note")).to_have_count(0)
    click(page, ".drawn button[value='0']", "#draft")
    expect(page.locator(".story li")).to_have_count(2)

    admin.fill("Name", "Quick Kalah")
    admin.press("Report")
    admin.sees("In short")
    admin.follow("Change or save it")
    has_board(page, "3 3 3 3 3 3")
    retype(page, "PITS = 6", "PITS = 4")
    admin.press("Report")
    expect(page.locator("#last-draft")).to_contain_text("PITS = 4")
    admin.audit("file-report")
    admin.follow("Change or save it")
    has_board(page, "3 3 3 3")
    admin.button("Save the game").click()
    admin.sees("a name has no spaces")
    admin.fill("Name", "Quick-Kalah")
    admin.press("Save the game")
    admin.sees("Saved Quick-Kalah.")
    expect(page.locator("#file pre")).to_contain_text("PITS = 4")
    admin.audit("file-game")
    link = admin.field("Send a friend the link").input_value()
    admin.follow("Copy")
    admin.sees("These are the rules of Quick-Kalah.")
    expect(page.locator("#drafts")).to_be_hidden()

    friend = Visitor(browser.new_context(viewport=PHONE).new_page())
    friend.page.goto(link)
    friend.sees("SEEDS = 3")
    friend.follow("Play Quick-Kalah")
    expect(friend.page.get_by_role("main")).to_contain_text("Quick-Kalah")
    friend.page.context.close()


def test_on_a_phone_nothing_typed_is_lost_and_the_file_goes_out_and_in(site, browser, admin_cookies):
    context = browser.new_context(base_url=site.address, viewport=PHONE, has_touch=True, is_mobile=True)
    context.add_cookies(admin_cookies)
    page, errors = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("dialog", lambda dialog: dialog.accept())
    designer = Visitor(page)
    busy = {"HX-Trigger": '{"wait": {"why": "Other drafts are being checked.", "seconds": 2}}'}
    page.route("**/python/", lambda route: route.fulfill(status=204, headers=busy), times=1)
    page.goto("/new-game/?copy=Pig")
    designer.sees("Yours goes on in 2 seconds.")
    designer.sees("These are the rules of Pig.")
    page.locator("#code").tap()
    page.keyboard.press("Control+End")
    page.keyboard.type("# mine")
    page.reload()
    designer.sees("Your unsaved draft.")
    mine = text_of(page)
    assert mine.endswith("# mine")
    assert designer.download(designer.button("Download")).decode() == mine
    expect(designer.button("Roll")).to_be_visible()
    click(page, designer.button("Roll"), "#draft")
    expect(page.locator(".story")).to_contain_text("roll (")

    twin = context.new_page()
    twin.goto(page.url)
    expect(twin.locator("#copied")).to_have_text("Your unsaved draft.")
    retype(twin, "# mine", "# the other tab")
    twin.close()
    retype(page, "# mine", "# this tab")

    designer.upload("Upload", KALAH.replace("\n", "\r\n").encode("utf-16"))
    designer.sees("These are the rules of Kalah.")
    assert text_of(page) == KALAH
    designer.unfold("Your other unsaved drafts")
    designer.audit("editor-drafts")
    expect(page.locator("#drafts li")).to_have_count(2)
    designer.button("Discard").click()
    designer.follow("From Pig")
    designer.sees("Your unsaved draft.")
    assert text_of(page).endswith("# the other tab")
    context.close()
    assert errors == []
