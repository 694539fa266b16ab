"""Forms sent twice, unseen errors, lost input and Back: each on several pages, on a desktop and on a phone."""

import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tests.browser.playing import PHONE, space
from tests.browser.visitor import Visitor

PROCESSES = "--web 2 --workers 1"
STOCK = "Random Tic-Tac-Toe 500"


@pytest.fixture(scope="module", autouse=True)
def veteran(site):
    site.home.run("ai", "create", "Max", "--offense", 0.8)
    site.home.run("ai", "study", "Max", "--tournament", STOCK, "--tournament", "Random 3on15line 500")
    site.home.query("DELETE FROM common_job WHERE kind = 'strength'")


@pytest.fixture(params=["desktop", "phone"])
def size(request, admin, page):
    """Its name also keeps apart the things that the two runs make."""
    if request.param == "phone":
        page.set_viewport_size(PHONE)
    return request.param


def create_ai(admin, name):
    admin.page.goto("/new-ai/")
    admin.fill("Name", name)
    admin.press("Create AI")


def count(site, table, condition):
    return site.home.query(f"SELECT count(*) FROM {table} WHERE {condition}")[0][0]


def has_the_focus(page, words):
    message = page.locator(":focus")
    expect(message).to_contain_text(words)
    expect(message).to_be_in_viewport(ratio=0.9)


def test_a_double_click_or_a_reload_does_its_work_once(site, admin, page, size):
    page.goto("/new-ai/")
    admin.fill("Name", f"Twin-{size}")
    admin.button("Create AI").dblclick()
    admin.sees("What should Twin")
    admin.button("Fork").dblclick()
    admin.sees("Forked Twin")
    assert count(site, "players_player", f"name LIKE 'Twin-{size}%'") == 2

    page.goto("/account/")
    admin.fill("What a new token is for", size)
    admin.press("Create")
    admin.sees("Copy this token now")
    page.reload()
    expect(page.get_by_text("Copy this token now")).to_have_count(0)
    assert count(site, "players_token", f"label = '{size}'") == 1

    page.goto("/games/Achi/")
    admin.press("Run benchmark")
    page.reload()
    has_the_focus(page, "at least two players")
    page.goto(page.url)
    admin.sees("Leaderboard")


def test_sends_at_the_same_moment_to_several_processes_share_one_outcome(site, admin, page):
    page.goto("/games/Tapatan/")
    token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    data = urlencode({"csrfmiddlewaretoken": token, "check": ["Random", "Max"]}, doseq=True).encode()
    cookies = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())

    def send(_):
        with urlopen(Request(f"{site.address}/games/Tapatan/benchmark/", data, {"Cookie": cookies})) as response:
            return response.url

    with ThreadPoolExecutor(6) as pool:
        [address] = set(pool.map(send, range(6)))
    assert "/tournaments/" in address
    assert count(site, "tournaments_tournament", "name LIKE 'Tapatan benchmark%'") == 1


def test_an_error_is_brought_into_view_with_the_focus(admin, page, size):
    create_ai(admin, f"Low-{size}")
    admin.unfold("other settings")
    admin.fill("Faith", "7")
    admin.press("Save")
    has_the_focus(page, "must be from 0 to")

    page.goto("/new-game/?copy=Tic-Tac-Toe")
    admin.fill("In a row", "9")
    expect(page.get_by_text("A line of 9 does not fit")).to_be_in_viewport(ratio=0.9)
    expect(admin.field("In a row")).to_be_focused()  # typing is not interrupted
    if size == "desktop":
        admin.audit("factory-problem")
    admin.field("Name").press("Enter")
    has_the_focus(page, "does not fit")
    admin.fill("In a row", "2")
    expect(admin.button("Save the game")).to_be_enabled()
    admin.fill("Name", "Achi")
    admin.field("Name").press("Enter")
    has_the_focus(page, "already a game")


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_a_form_goes_on_after_signing_in_again(site, browser, size, admin_cookies, tmp_path):
    context = browser.new_context(base_url=site.address, viewport=PHONE if size == "phone" else None)
    context.add_cookies(admin_cookies)
    admin = Visitor(page := context.new_page())  # the refusal is logged as an error
    page.goto("/tournaments/new/")
    admin.fill("Name", f"Late {size}")
    (tmp_path / "plan.csv").write_text("game,matches,player1,player2\nAchi,7,Max,Random")
    page.locator("[type=file]").set_input_files(tmp_path / "plan.csv")
    page.context.clear_cookies()
    admin.press("Save the plan")
    admin.sees("Your session has ended")
    page.context.add_cookies(admin_cookies)  # as signing in again in another tab does
    page.reload()
    admin.sees("7 matches planned")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Late {size}")
    context.close()


def test_a_swap_after_the_session_has_ended_says_to_sign_in_again(site, browser, admin_cookies):
    context = browser.new_context(base_url=site.address, viewport=PHONE)  # the refusals are logged as errors
    page = context.new_page()
    for address, control in (
        ("/new-game/?copy=Tic-Tac-Toe", "#try"),
        ("/play/?game=Achi&opponent=Random&seat=0", ".cell > button"),
    ):
        context.add_cookies(admin_cookies)
        page.goto(address)
        if "play" in address:
            page.get_by_role("button", name="Start the match").click()
            page.wait_for_url(re.compile(r"/play/\w"))
        context.clear_cookies(name="sessionid")
        page.locator(control).first.click()
        has_the_focus(page, "sign in again")
    context.close()


def test_the_curriculum_tab_loses_nothing(site, admin, page, size):
    create_ai(admin, f"Kept-{size}")
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (admin, Visitor(other)):
        tab.unfold("other settings")
    other.get_by_label("Offense", exact=True).fill("0.7")
    other.get_by_role("button", name="Save").click()
    expect(other.get_by_text("Saved.")).to_be_visible()
    other.close()
    admin.fill("Tactical", "0.9")
    admin.press("Save")
    has_the_focus(page, "“Offense” is now 0.7")
    admin.press("Save")
    assert [admin.field(label).input_value() for label in ("Offense", "Tactical")] == ["0.7", "0.9"]

    admin.field("Faith slider").press("End")
    assert admin.download(admin.link("Export")).startswith(b"PK")
    admin.sees("Saved your changes")
    expect(admin.field("Faith")).to_have_attribute("value", "1")

    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.type))
    admin.field("Faith slider").press("Home")
    admin.follow("Stats")
    assert asked == ["beforeunload"]
    page.go_back()
    expect(admin.field("Faith")).to_have_value("0")
    admin.sees("plays at random whatever it studies")
    admin.fill("Faith", "0.5")

    admin.fill("Study a player", "Max")
    admin.field("Study a player").press("Enter")
    admin.sees("of 500 matches at Tic-Tac-Toe")
    admin.unfold("only some")
    admin.fill("To", "2001-01-01")
    admin.sees("(no games)")
    admin.press("Delete Max's experience")

    admin.fill("Game", "Tic-Tac-Toe", page.locator("#coaching"))
    admin.fill("Matches in all", "2500")
    admin.field("Game", page.locator("#coaching")).press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    admin.fill("Name", "Typed-meanwhile")
    expect(page.locator("#coaching-ended")).to_contain_text(re.compile("proved unbeatable|can still be beaten"))
    expect(admin.field("Name")).to_have_value("Typed-meanwhile")
    if size == "desktop":
        admin.audit("coaching-ended")


def test_quick_clicks_in_the_factory_all_count_and_back_agrees(admin, page, size):
    page.goto("/new-game/?copy=Tic-Tac-Toe")
    admin.fill("Columns", "5")
    admin.sees("on a 5×3 board")
    with admin.slow_network():
        for name in ("1,1", "2,2", "4,1", "2,2"):
            space(page, name).click()
        page.locator(".brushes label", has_text="black").click()
        space(page, "5,3").click()
    marks = "1,1,1=locked 4,1,1=locked 5,3,1=black"
    expect(page.locator("#start")).to_have_value(marks)
    expect(page.locator("#brush-black")).to_be_checked()
    page.goto("/games/")
    page.go_back()
    admin.sees("on a 5×3 board")
    expect(page.locator("#start")).to_have_value(marks)


def test_controls_and_content_agree_after_back(admin, page, size):
    page.goto("/players/Max/")
    admin.field("Point in its curriculum").select_option("1")
    expect(page.locator("#learned h3")).to_contain_text(STOCK)
    admin.field("How to divide them").select_option("By Game")
    expect(page.locator(".pie th")).to_have_count(2)
    admin.follow("Stats")
    page.go_back()
    expect(page.locator("#learned h3")).to_contain_text(STOCK)
    expect(page.locator(".pie th")).to_have_count(2)
    assert [page.input_value(each) for each in ("#at", "#pie-by")] == ["1", "game"]

    page.goto("/")
    page.select_option("#match-form [name=game]", "3P-Notakto")
    page.goto("/players/")
    admin.fill("Search by name", "Max")
    admin.press("Search")
    page.go_back()
    expect(admin.field("Search by name")).to_have_value("")
    page.go_back()
    expect(page.locator("#match-form [name=game]")).to_have_value("3P-Notakto")
    expect(page.locator("#match-form [name=opponent2]")).to_be_visible()


def test_back_after_study_has_its_undo_in_view(site, admin, page, size):
    create_ai(admin, f"Pupil-{size}")
    for address in ("/players/Max/stats/", "/tournaments/1/"):
        page.goto(address)
        page.locator("[name=pupil]").fill(f"Pupil-{size}")
        admin.press("Study")
        page.go_back()
        has_the_focus(page, f"Pupil-{size}’s pending curriculum")
        admin.press("Undo")
        admin.sees("Undone")
        assert count(site, "players_player", f"name = 'Pupil-{size}' AND pending = 0") == 1
