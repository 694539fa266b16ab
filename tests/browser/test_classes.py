"""Enrolling a class, and managing its people."""

import pytest
from playwright.sync_api import expect

from tests.workbooks import workbook

PROCESSES = "--workers 0"
UPLOAD = "Or upload one, as CSV or .xlsx"


def test_enrolling_a_class_and_changing_roles(admin, page):
    page.goto("/account/")
    admin.follow("People and roles")
    admin.is_refused("Paste a roster", "a@example.org, b@example.org", "Preview", "more than one address")
    admin.upload(UPLOAD, b"name;role\nPupil;creator")
    admin.press("Preview")
    admin.error_beside(UPLOAD, "no email addresses")
    admin.fill("Paste a roster", "\n".join(f"pupil{number}@example.org, Pupil {number}" for number in range(25)))
    admin.press("Preview")
    admin.press("Enrol 25 people")
    links = admin.download(admin.button("25 sign-in links")).decode().splitlines()
    admin.audit("people")
    admin.follow("Next")
    admin.fill("Search by name or address", "pupil7@")
    admin.press("Search")
    admin.field("Role of Pupil-7").select_option("Trainer")
    admin.press("Set the role of Pupil-7")
    admin.sees("Pupil-7's role is now trainer")
    admin.press("Open sign-up")
    admin.press("Close sign-up")
    page.context.clear_cookies()
    page.goto(links[8].rpartition(",")[2])
    admin.press("Sign in")
    expect(page.get_by_role("banner")).to_contain_text("Pupil-7")


@pytest.mark.parametrize("width", [390, 1200])
def test_previewing_a_workbook_and_managing_one_person(admin, page, width):
    page.set_viewport_size({"width": width, "height": 760})
    rows = [["Student", "SIS Login ID"], ["Points Possible"], [f"Vale{width}, Inès", f"ines{width}@example.org"]]
    page.goto("/people/")
    admin.upload(UPLOAD, workbook(rows))
    admin.field("Role for the class").select_option("Trainer")
    admin.press("Preview")
    admin.sees('"Points Possible" has no email address')
    expect(page.get_by_role("listitem").filter(has_text=f"Inès-Vale{width}")).to_contain_text("Trainer")
    admin.audit("roster-preview")
    page.set_viewport_size({"width": width, "height": 760})
    admin.press("Enrol 1 person")
    admin.follow(f"Manage Inès-Vale{width}")
    admin.is_refused("Name", "Random", "Rename", "already a player")
    admin.fill("Name", "Ines")
    admin.press("Rename")
    admin.press("Make a link")
    admin.sees("/sign-in/link/")
    admin.audit("person")
    admin.press("Remove")
    admin.sees("Removed Ines")
    expect(admin.link("Manage Ines")).to_have_count(0)
