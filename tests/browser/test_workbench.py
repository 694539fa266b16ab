"""Every control of the trainer's pages, and a bad entry in every field."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


STOCK = "Random Tic-Tac-Toe 500"
ADD = "Add a tournament to study"


@pytest.fixture(scope="module", autouse=True)
def veteran(site):
    """Max has two lessons, and has played Random and Bob."""
    site.home.run("ai", "create", "Max", "--offense", 0.8)
    site.home.run("ai", "create", "Bob", "--algorithm", "naive-bayes")
    site.home.run("ai", "study", "Max", "--tournament", STOCK, "--tournament", "Random 3on15line 500")
    slow = "opponent_id IN (SELECT id FROM players_player WHERE name = 'Perfect')"  # solving 3on15line takes seconds
    site.home.query(f"DELETE FROM curriculum_strength WHERE {slow}")
    for other in ("Random", "Bob"):
        site.home.run("match", "Tic-Tac-Toe", "Max", other, "-n", 60)


def create_ai(admin, name):
    admin.page.goto("/new-ai/")
    admin.fill("Name", name)
    admin.press("Create AI")


def test_the_settings_of_a_new_ai(admin, page):
    page.goto("/players/")
    admin.follow("New AI")
    admin.is_refused("Name", "two words", "Create AI", "no spaces")
    admin.is_refused("Name", "max", "Create AI", "already a player")
    admin.fill("Name", "Set")
    admin.unfold("other settings")
    shown = {
        "Naive Bayes": {"Smoothing": "1"},
        "Passive Aggressive I": {"C": "1"},
        "Passive Aggressive II": {"C": "1"},
        "Perceptron": {"Alpha": "0", "L1": "0.15"},
        "Linear SVM": {"Alpha": "0.0001", "L1": "0.15"},
        "Logistic Regression": {"Alpha": "0.0001", "L1": "0.15"},
        "Modified Huber SGD": {"Alpha": "0.0001", "L1": "0.15", "Epsilon": "0.1"},
    }
    for algorithm, defaults in shown.items():
        admin.field("Algorithm").select_option(algorithm)
        expect(page.locator(".slider[data-stops]:visible")).to_have_count(len(defaults) + 4)
        assert {label: admin.field(label).input_value() for label in defaults} == defaults
    sliders = {"Naive Bayes": ["Smoothing"], "Passive Aggressive I": ["C"]}
    sliders["Modified Huber SGD"] = ["Alpha", "L1", "Epsilon", "Offense", "Tactical", "Faith"]
    tops = {"Smoothing": "3", "C": "3", "Alpha": "0.0003", "Epsilon": "0.3"}
    for algorithm, labels in sliders.items():
        admin.field("Algorithm").select_option(algorithm)
        for label in labels:
            admin.is_refused(label, "4", "Create AI", "must be from 0 to")
            admin.field(f"{label} slider").press("End")
            expect(admin.field(label)).to_have_value(tops.get(label, "1"))
    admin.is_refused("Offense", "high", "Create AI", "Enter a number")
    admin.field("Faith slider").press("Home")
    admin.sees("plays at random whatever it studies")
    for _ in range(7):  # the default, between two steps, is one of the stops
        admin.field("Alpha slider").press("ArrowLeft")
    expect(admin.field("Alpha")).to_have_value("0.0001")
    page.get_by_text("Settings that are not available yet").click()
    for label in ("Introvert", "Empath", "Curious"):
        expect(admin.field(label)).to_be_disabled()
    admin.audit("new-ai")
    admin.press("Create AI")
    assert [admin.field(label).input_value() for label in ("Algorithm", "Epsilon", "Faith")] == [
        "modified-huber",
        "0.3",
        "0",
    ]
    admin.audit("curriculum-empty")
    for tab in ("Stats", "Favoritism"):
        admin.follow(tab)
        admin.audit(f"{tab.lower()}-empty")
    admin.follow("Curriculum")
    admin.press("Archive")
    page.goto("/players/?show=archived")
    admin.follow("Set")
    admin.press("Restore")
    admin.follow("Delete AI")
    admin.press("Delete for good")
    admin.sees("Deleted Set")


def test_the_curriculum_tab(admin, page):
    create_ai(admin, "Ada")
    admin.is_refused("Name", "Bob", "Save", "already a player")
    admin.is_refused(ADD, "Random Tic-Tac 500", "Add", f'Did you mean "{STOCK}"')
    admin.is_refused("Study a player", "Nobody", "Add their experience", "no player named")
    admin.is_refused("Study a player", "Random", "Add their curriculum", "not an AI")
    admin.press("Add Random 3on5sq 500")
    admin.press("Delete Random 3on5sq 500")
    for label, value, button in (
        (ADD, STOCK, "Add"),
        ("Study a player", "Max", "Add their experience"),
        ("Study a player", "Max", "Add their curriculum"),
    ):
        admin.fill(label, value)
        admin.press(button)
    first, experience = page.locator(".items > li").nth(0), page.locator(".items > li").nth(1)
    for item in (first, experience):
        admin.unfold("only some", item)
    admin.is_refused(first.get_by_role("spinbutton").first, "101", "Save", "from 0 to 100")
    admin.is_refused(experience.get_by_role("spinbutton").first, "-1", "Save", "from 0 to 620")
    admin.fill("From", "2020-02-02")
    admin.is_refused("To", "2020-01-01", "Save", "before the first day")
    admin.is_refused("From", "20202-01-01", "Save", "valid date")
    first.get_by_role("spinbutton").first.fill("40")
    experience.get_by_label("Only anomalies").check()
    admin.audit("curriculum-pending")

    admin.unfold("other settings")
    admin.fill("Offense", "0.7")  # each button that leaves the page saves first
    admin.press(STOCK)
    expect(page.get_by_role("heading", level=1)).to_have_text(STOCK)
    page.goto("/players/Ada/")
    admin.fill("Tactical", "0.9")
    admin.press("Choose a picture")
    admin.follow("Show others")
    admin.audit("avatars")
    picture = page.get_by_alt_text("Picture 3", exact=True).get_attribute("src")
    admin.press("Picture 3")
    expect(page.locator(".identity img")).to_have_attribute("src", picture)
    admin.press("Choose a picture")
    admin.follow("Keep the old one")
    assert [admin.field(label).input_value() for label in ("Offense", "Tactical")] == ["0.7", "0.9"]
    admin.press("Delete Max's curriculum")
    page.get_by_label("Others may fork it").uncheck()
    admin.field("Name").press("Enter")
    admin.sees("Saved.")
    expect(page.get_by_label("Others may fork it")).not_to_be_checked()

    admin.press("Study now")
    expect(admin.link("Learning curves")).to_be_visible()
    expect(admin.button("Add")).to_be_visible()
    for label in ("Algorithm", "Alpha", "L1 slider", "Offense", "Faith slider"):
        expect(admin.field(label)).to_be_disabled()
    admin.field("Point in its curriculum").select_option("0")
    expect(page.get_by_role("heading", name="Created")).to_be_visible()
    admin.field("Point in its curriculum").select_option("1")
    admin.sees("440 matches")
    admin.fill("Name", "Ida")
    admin.press("Fork")
    admin.sees("forked from Ida")
    expect(page.locator(".items > li")).to_have_count(1)
    expect(admin.field("Offense")).to_be_enabled()


def test_the_pie_benchmark_profile_and_export(admin, page):
    page.goto("/players/Max/")
    admin.audit("curriculum")
    expect(page.locator(".pie tr")).to_have_count(6)
    admin.field("How to divide them").select_option("By Game")
    expect(page.locator(".pie th")).to_have_text(["3on15line", "Tic-Tac-Toe"])
    with admin.slow_network():
        admin.field("Which games").select_option("3on15line")
        admin.field("Which games").select_option("Tic-Tac-Toe")
    expect(page.locator(".pie th")).to_have_text(["Tic-Tac-Toe"])
    exported = admin.download(admin.link("Export"))

    admin.press("Profile")
    admin.audit("profile-tab")
    admin.follow("Compare with others")
    admin.is_refused("Add an AI", "Random", "Add", "not an AI")
    admin.fill("Add an AI", "Bob")
    admin.press("Add")
    admin.audit("profile")
    assert b"Max,offense,0.8" in admin.download(admin.link("CSV"))
    admin.follow("Remove Bob")
    admin.follow("Remove Max")
    admin.audit("profile-empty")

    page.goto("/players/Max/")
    admin.press("Benchmark")
    expect(page.get_by_role("heading", level=1)).to_have_text("3on15line")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    admin.is_refused("Add another bot", "Admin", "Add", "is a human")
    admin.field("Benchmark Perfect").uncheck()
    admin.field("Benchmark Random").uncheck()
    admin.press("Run benchmark")
    admin.sees("at least two players")
    admin.fill("Add another bot", "Bob")
    admin.press("Add")
    admin.press("Run benchmark")
    admin.sees("opening of up to 2")
    page.goto("/games/Tic-Tac-Toe/")
    admin.audit("game")
    assert admin.download(admin.link("Standings")).splitlines()[1].startswith(b"1,Max,")
    assert admin.download(admin.link("Moves")).startswith(b"match,")
    admin.follow("Play Tic-Tac-Toe")
    admin.audit("new-match")

    page.goto("/players/")
    admin.follow("Import")
    admin.is_refused("Name", "Max", "Import", "already a player")
    admin.fill("Name", "Copy")
    admin.upload("File", exported[:500])
    admin.press("Import")
    admin.error_beside("File", "cut short")
    admin.audit("import")
    admin.upload("File", exported)
    admin.press("Import")
    admin.sees("imported from an export of Max")
    admin.follow("Play")
    expect(admin.field("The bot at your side")).to_have_value("Copy")


def test_stats_curves_favoritism_and_replays(admin, page):
    create_ai(admin, "Pupil")
    page.goto("/players/Max/stats/")
    admin.audit("stats")
    for heading in page.get_by_role("columnheader").all():
        heading.get_by_role("button").click()
        expect(heading).to_have_attribute("aria-sort", re.compile("ending"))
    for first in ("3on15line", "Tic-Tac-Toe"):
        admin.button("Game").click()
        expect(page.get_by_role("rowheader").first).to_have_text(first)
    assert admin.download(admin.link("CSV")).startswith(b"game,")
    box = "Have an AI study Max’s experience"
    admin.is_refused(box, "Random", "Study", "not an AI")
    admin.fill(box, "Pupil")
    admin.press("Study")
    admin.press("Undo")
    expect(page.locator(".items > li")).to_have_count(0)
    page.goto("/players/Max/stats/")
    expect(admin.field(box)).to_have_value("Pupil")

    page.get_by_role("row", name="Tic-Tac-Toe").get_by_role("link").last.click()
    admin.is_refused("Player", "Mox", "Add curve", 'Did you mean "Max"')
    admin.is_refused("Game", "Chess", "Add curve", "no game named")
    for player, score in (
        ("Max", "Strength"),
        ("Max", "Accuracy"),
        ("Max", "F1"),
        ("Max", "Rating"),
        ("Bob", "Rating"),
    ):
        admin.fill("Player", player)
        admin.fill("Game", "Tic-Tac-Toe")
        admin.field("Score").select_option(score)
        admin.press("Add curve")
    expect(page.get_by_role("figure")).to_have_count(3)
    expect(page.get_by_text("still being measured")).to_have_count(0)
    admin.audit("curves")
    page.locator(".plot .dot .target").first.hover(force=True)
    expect(page.locator(".plot .dot text").first).to_be_visible()
    page.get_by_text("Data table").first.click()
    expect(page.get_by_role("cell", name="Max: Strength").first).to_be_visible()
    assert b"Bob,Tic-Tac-Toe,rating" in admin.download(admin.link("CSV"))
    admin.follow("Remove Max: Strength at Tic-Tac-Toe")
    expect(page.get_by_role("figure")).to_have_count(2)
    admin.follow("Profiles")
    admin.sees("Smoothing")
    page.goto("/curves/")
    admin.audit("curves-empty")

    page.goto("/players/Max/favoritism/")
    admin.field("Game").select_option("Tic-Tac-Toe")
    admin.press("Show")
    admin.audit("favoritism")
    for column in (
        "Preference",
        "Last match",
        "Win boost",
        "Draw boost",
        "Kick back",
        "Relative rating",
        "Favors owed",
    ):
        page.get_by_role("columnheader", name=column).get_by_role("link").first.click()
        expect(page.get_by_role("columnheader", name=column)).to_have_attribute("aria-sort", re.compile("ending"))
    page.get_by_role("columnheader", name="Opponent").get_by_role("link").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("Bob")
    assert admin.download(admin.link("CSV")).startswith(b"game,augmentation,opponent")
    tab = page.url
    admin.press("Run a Social tournament")
    admin.sees("at least two players")
    admin.field("Check Bob").check()
    admin.press("Profile the checked")
    admin.sees("Smoothing")
    assert "csrf" not in page.url

    page.goto(tab)
    admin.follow("60 matches against Bob")
    admin.audit("head-to-head")
    admin.follow("Older")
    admin.follow("Newest")
    page.get_by_role("link", name="Replay match").first.click()
    admin.is_refused("Show an AI’s scores", "Nobody", "Show", "no player named")
    admin.fill("Show an AI’s scores", "Max")
    for button, scores in (("Show", 9), ("Last", 0), ("First", 9), ("Forward", 8), ("Forward", 7), ("Back", 8)):
        admin.button(button).click()
        expect(page.locator(".score")).to_have_count(scores)
    page.keyboard.press("ArrowRight")
    admin.sees("Move 2 of")
    admin.audit("replay")

    page.goto(tab)
    admin.field("Check Random").check()
    admin.press("Run a Social tournament")
    expect(admin.link("100 matches")).to_be_visible()


def test_the_tournament_editor_and_pages(admin, page):
    page.goto("/tournaments/")
    admin.follow("New tournament")
    admin.is_refused("Name", STOCK, "Save the plan", "already a tournament")
    admin.fill("Name", "Spring cup")
    admin.is_refused("Game", "Go", "Save the plan", "no game named")
    admin.is_refused("Player 1", "Admin", "Save the plan", "is a human")
    admin.is_refused("Player 2", "Bobb", "Save the plan", 'Did you mean "Bob"')
    admin.is_refused("Matches", "0", "Save the plan", "greater than or equal to 1")
    admin.is_refused("Opening", "101", "Save the plan", "less than or equal to 100")
    admin.fill("Game", "3P-Notakto")
    admin.is_refused("Player 3", "", "Save the plan", "needs 3 players")
    admin.fill("Player 3", "Max")
    admin.press("Add a set")
    admin.press("Add a set")
    admin.fill("Game", "5on15sq", page.get_by_role("group", name="Set 3"))
    admin.fill("Matches", "5000000", page.get_by_role("group", name="Set 3"))
    admin.press("Delete set 1")
    admin.audit("editor")
    admin.press("Save the plan")
    admin.sees("5,000,100 matches planned")
    admin.audit("tournament-planned")
    admin.follow("Edit")
    admin.follow("Cancel")
    admin.press("Start")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile("^[1-9]"))
    admin.audit("tournament-running")
    admin.press("Abort")
    admin.sees("aborted")
    admin.press("Archive")
    admin.press("Restore")

    admin.press("Copy")
    admin.upload("Or take the sets from a CSV file", b"game;matches;player1;player2\nAchi;5;Max;Nobody")
    admin.press("Save the plan")
    admin.error_beside("Or take the sets from a CSV file", "Row 2")
    admin.upload("Or take the sets from a CSV file", b"game;matches;player1;player2\nAchi;5;Max;Bob")
    admin.press("Save the plan")
    admin.sees("5 matches planned")
    admin.is_refused("Have an AI study Spring cup 2", "", "Study", "Choose one of your AIs")
    admin.follow("Spring cup 2")
    admin.follow("Delete")
    admin.press("Delete for good")
    admin.sees("Deleted Spring cup 2")

    for address, wanted in (("tournaments", "Spring cup"), ("players", "Bob"), ("games", "Achi")):
        page.get_by_role("navigation", name="Site").get_by_role("link", name=address).click()
        for shelf in () if address == "games" else ("Archived", "Mine", "All"):
            admin.follow(shelf)
        admin.audit(address)
        admin.fill("Search by name", "no such name")
        admin.press("Search")
        admin.follow("Show all")
        admin.fill("Search by name", wanted.upper())
        admin.press("Search")
        expect(page.get_by_role("main").locator("tbody tr, .tiles li")).to_have_text([re.compile(wanted)])


def test_one_of_each(admin, page):
    admin.follow("raise one of each")
    admin.is_refused("Name prefix", "A B", "Raise seven AIs", "no spaces")
    admin.fill("Name prefix", "Lab")
    admin.is_refused("Game", "Go", "Raise seven AIs", "no game named")
    admin.is_refused("Curriculum", "Nothing", "Raise seven AIs", "no tournament named")
    admin.audit("one-of-each")
    admin.fill("Game", "Tic-Tac-Toe")  # its yardstick is quick to play
    admin.press("Raise seven AIs")
    expect(admin.link("See its results")).to_be_visible(timeout=120_000)
    expect(page.get_by_text("still being measured")).to_have_count(0)
    expect(page.get_by_text("no data yet")).to_have_count(0)
    for chart in ("Score against Random", "Score over 100 predictions", "Rating"):
        expect(page.get_by_role("img", name=chart).locator("polyline[points*=' ']")).to_have_count(7)
    admin.audit("one-of-each-curves")
    admin.follow("See its results")
    admin.sees("2,800 matches")
    expect(page.get_by_role("region", name="Crosstable").get_by_role("row").last).to_contain_text("Random")
    admin.audit("tournament")
    admin.follow("Next")
    admin.follow("Previous")
    admin.follow("100 matches")
    admin.audit("set")
    page.goto("/")
    admin.audit("home")


def test_coaching_and_verdicts(admin, page):
    create_ai(admin, "Novice")
    coaching = page.locator("#coaching")
    admin.is_refused("Game", "Go", "Train on this game", "no game named", coaching)
    admin.is_refused("Matches in all", "0", "Train on this game", "greater than or equal to 1", coaching)
    admin.fill("Game", "Tic-Tac-Toe", coaching)
    admin.fill("Matches in all", "10", coaching)
    admin.press("Train on this game")
    admin.follow("Learning curves")
    page.goto("/players/Novice/stats/")
    admin.sees("can be beaten")
    admin.press("Verify at Tic-Tac-Toe")
    expect(admin.link("Show how")).to_be_visible()
    admin.audit("verdicts")
    admin.follow("Show how")
    admin.button("Last").click()
    expect(page.locator(".in-line").nth(2)).to_be_visible()
    admin.audit("losing-line")

    page.goto("/players/Novice/")
    admin.fill("Game", "3on5sq", coaching)
    admin.press("Train on this game")
    admin.press("Stop coaching")
    expect(coaching).to_be_visible()


def test_the_admins_jobs_and_the_api_page(site, admin, page):
    site.home.query(
        "INSERT INTO common_job (kind, subject, priority, owner, turn, requests, worker, attempts, failure, cancelled) "
        "VALUES ('strength', 0, 2, 0, '2000-01-01', 0, '', 0, 'The disk was full.', false)"
    )
    page.goto("/account/")
    admin.follow("Jobs and workers")
    admin.sees("1 worker")
    admin.audit("jobs")
    admin.press("Retry measuring strength")
    expect(page.get_by_text("The disk was full.")).to_have_count(0)
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("Move, and get the bots' replies")).to_be_visible()
