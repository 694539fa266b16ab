"""What a player sees as moves are made: a page that holds still, pieces that move, and the wolf. At both widths."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import DESKTOP, PHONE, answered, click, has_length, space, start

PROCESSES = "--web 1 --workers 0"
WATCHES_MOVES = True
SCROLLED = 100


@pytest.fixture(autouse=True, params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def _width(page, request):
    page.set_viewport_size(request.param)


def tap(page, control):
    """With the bare mouse. Playwright's own click would scroll to its target, and hide a jump."""
    box = control.first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def scroll_position(page):
    return page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(scrollY))))")


def test_the_page_stays_where_it_is_scrolled_to(page):
    start(page, game="Connect4", opponent="Random", adviser="MCTS-100")
    page.evaluate("top => scrollTo(0, top)", SCROLLED)
    for control in (space(page, "1,3"), page.locator("#accept-move"), space(page, "7,3")):
        answered(page, lambda: tap(page, control))  # noqa: B023 (it is called at once)
        assert scroll_position(page) == SCROLLED
    assert int(page.locator("#table").get_attribute("data-length")) >= 2

    start(page, game="Azul", opponent="Random")
    for part in (".chairs", ".azul", ".turn h2"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    page.click("#rules summary")  # so that there is enough to scroll
    page.evaluate("top => scrollTo(0, top)", SCROLLED)
    for control in ("button.azul-pile", ".azul-line.open") * 2:
        answered(page, lambda: tap(page, page.locator(control)))  # noqa: B023
        assert scroll_position(page) == SCROLLED
    has_length(page, 9)


def test_quick_taps_in_the_factory_lock_the_spaces_that_were_tapped(admin, page):
    page.goto("/new-game/?copy=4on7sq")
    space(page, "4,1").evaluate("space => space.scrollIntoView()")
    scrolled, wanted = scroll_position(page), ["2,3", "4,3", "6,3"]
    boxes = [space(page, name).bounding_box() for name in wanted]
    for box in boxes:
        answered(page, lambda: page.mouse.click(box["x"] + 9, box["y"] + 9), "#draft")  # noqa: B023
        assert scroll_position(page) == scrolled > 0
    assert page.locator(".cell.locked").evaluate_all("cells => cells.map(cell => cell.dataset.space)") == wanted


def test_a_wolf_is_seen_and_a_quick_tap_does_not_hide_it(page, visitor):
    if page.viewport_size == PHONE:
        page.emulate_media(reduced_motion="reduce")
    page.clock.install()  # before the page has set any timer, since this clock could not clear a real one
    start(page, game="FowlPlay", opponent="*guest")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    page.keyboard.press("Escape")  # past the opening card, which may have been a wolf
    wolf = page.locator(".frames .fowl-card.wolf")
    while not wolf.count():
        click(page, "#choice-draw")
    length = page.locator("#table").get_attribute("data-length")
    tap(page, page.locator("#choice-draw"))
    page.locator("#choice-draw").press("Enter")
    page.clock.run_for(1000)
    expect(wolf).to_be_in_viewport()
    expect(page.locator("#telling")).to_contain_text("draw → wolf")
    page.clock.run_for(9000)
    expect(page.locator(".frames")).to_have_count(0)
    has_length(page, length)


def test_a_tile_opens_a_board_where_one_tap_drops_a_disc_and_then_the_reply(page, visitor):
    page.add_init_script(
        """window.moved = [];
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...how) {
            moved.push(this.dataset.piece);
            return animate.apply(this, how);
        };"""
    )
    page.goto("/")
    visitor.press("Play Connect Four")
    visitor.press("Beginner")
    click(page, space(page, "4,6"))
    page.wait_for_function("() => moved.join() === 'black,white'")
    page.emulate_media(reduced_motion="reduce")
    click(page, space(page, "4,6"))
    has_length(page, 4)
    assert page.evaluate("moved.length") == 2 and not page.locator(".frames").count()


def test_a_piece_that_is_jumped_fades_away(page):
    start(page, game="Checkers", opponent="*guest")
    page.evaluate("""() => new MutationObserver(() => {
        const moving = document.getAnimations().map(({ effect }) => effect.target);
        window.hasFaded ||= moving.some((each) => each.matches("circle:not([data-piece])"));
    }).observe(document, { childList: true, subtree: true })""")
    for pick in ("5,2,", "5,2,4,3", "2,5,", "2,5,3,4"):
        assert not page.evaluate("window.hasFaded")
        click(page, page.get_by_label(pick, exact=True))
    while page.locator("#table").get_attribute("data-length") == "2":
        click(page, "#pick .follows button, #pick .begins:not(.selected) button")
    page.wait_for_function("() => window.hasFaded")
    expect(page.locator(".drawn circle[stroke]")).to_have_count(23)
