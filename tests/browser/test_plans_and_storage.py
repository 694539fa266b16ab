"""Plans that the editor keeps through a refusal, and deleting what was played."""

import pytest
from playwright.sync_api import expect

PROCESSES = "--workers 0"
UPLOAD, TAKEN = "Or take the sets from a CSV file", "Random 3on5sq 500"


def plan_file(sets):
    return b"game,matches,player1,player2,remarks\n" + b"Achi,2,Random,Random,4\n" * sets


@pytest.mark.parametrize("width", [390, 1200])
def test_the_editor_keeps_a_plan_through_each_refusal(admin, page, width):
    page.set_viewport_size({"width": width, "height": 760})
    page.goto("/tournaments/new/")
    admin.fill("Game", "Connect4")
    admin.is_refused("Player 2", "Perfect", "Save the plan", "cannot play Connect4")
    admin.fill("Name", TAKEN)
    admin.upload(UPLOAD, plan_file(121))
    admin.press("Save the plan")
    admin.error_beside("Name", "already a tournament")
    admin.sees('The column "remarks" is not known')
    admin.audit("editor-kept")
    page.set_viewport_size({"width": width, "height": 760})
    admin.fill("Name", f"Long {width}")
    admin.press("Save the plan")
    admin.follow("Edit")
    admin.fill("Name", f"Renamed {width}")
    admin.press("Save the plan")
    admin.sees(f"Renamed {width}")
    admin.sees("242 matches planned")


@pytest.mark.slow
def test_finding_what_takes_the_space_and_deleting_it(site, admin, page):
    site.home.run("ai", "create", "Ada")
    page.goto("/new-game/?copy=Tic-Tac-Toe")
    for label, value in (("Columns", "20"), ("Rows", "20"), ("In a row", "5")):
        admin.fill(label, value)
    admin.sees("20×20")
    admin.audit("factory-of-20")
    admin.fill("Name", "Five-on-20")
    admin.press("Save the game")
    cup = site.home.run("match", "Five-on-20", "Ada", "Random", "-n", 20, "--json")["name"]
    page.goto("/account/")
    admin.follow("Storage")
    admin.audit("storage")
    admin.follow("Measure each table")
    admin.sees("tournaments_seat")
    admin.audit("storage-tables")
    page.set_viewport_size({"width": 390, "height": 760})
    admin.follow("Five-on-20")
    admin.audit("game-of-20")
    admin.follow("Delete")
    admin.sees("Five-on-20 cannot be deleted")
    admin.audit("delete-refused")
    page.set_viewport_size({"width": 390, "height": 760})
    admin.follow(cup)
    admin.follow("Delete")
    admin.sees("20 matches")
    admin.audit("delete")
    admin.press("Delete for good")
    admin.sees(f"Deleted {cup}")
    for address, link in (("/players/Ada/curriculum/", "Delete AI"), ("/games/Five-on-20/", "Delete")):
        page.goto(address)
        admin.follow(link)
        admin.press("Delete for good")
        admin.sees("Deleted")
    page.goto("/storage/")
    expect(page.get_by_text("None takes any space yet.")).to_have_count(4)
