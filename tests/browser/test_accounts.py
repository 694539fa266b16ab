"""Every control of the account pages, and a bad entry in every field."""

import re

import pytest
from playwright.sync_api import expect

PROCESSES = "--workers 0"


@pytest.mark.slow
def test_signing_in_by_code_and_ones_own_account(site, visitor, page):
    page.goto("/")
    visitor.audit("home-guest")
    page.get_by_role("banner").get_by_role("link", name="Sign in").click()
    visitor.is_refused("Email address", "nobody", "Send me a code", "not an email address")
    visitor.audit("sign-in")
    visitor.fill("Email address", "new@example.org")
    visitor.press("Send me a code")
    visitor.follow("Ask for a new code")
    page.go_back()
    visitor.is_refused("Code", "1234", "Sign in", "not the code")
    visitor.audit("sign-in-code")
    visitor.fill("Code", site.server.printed(r"(?<=To new@example.org: Your sign-in code is )\d+"))
    visitor.press("Sign in")

    page.get_by_role("link", name="Account").click()
    visitor.is_refused("Name", "Random", "Save", "already a player")
    visitor.fill("Name", "Newcomer")
    visitor.press("Save")
    visitor.is_refused("New persona", "A*", "Add", "no spaces")
    visitor.fill("New persona", "Alias")
    visitor.press("Add")
    visitor.is_refused("Persona", "(x)", "Save", "no spaces", page.locator("form.with-picture").last)
    visitor.is_refused("What a new token is for", "x" * 41, "Create", "at most 40")
    visitor.fill("What a new token is for", "Laptop")
    visitor.press("Create")
    expect(page.locator("code")).to_have_text(re.compile("^[0-9a-f]{40}$"))
    visitor.audit("account")
    visitor.press("Revoke Laptop")
    expect(page.get_by_text("Laptop")).to_have_count(0)
    visitor.follow("Choose a picture for Alias")
    visitor.press("Picture 1")

    page.goto("/play/")
    visitor.field("You are").select_option("Alias")
    visitor.press("Start the match")
    visitor.button("Resign").click()
    visitor.follow("Replay")
    visitor.follow("Alias")
    expect(page.get_by_role("row", name="Tic-Tac-Toe")).to_contain_text("just now")
    visitor.press("Sign out")
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()


def test_a_link_signs_in_only_when_its_button_is_pressed(site, visitor, page):
    site.home.run("user", "pupil@example.org", "--name", "Pupil")
    page.goto(site.home.run("login", "pupil@example.org"))
    page.reload()
    expect(page.get_by_role("banner")).not_to_contain_text("Pupil")
    visitor.audit("sign-in-link")
    visitor.press("Sign in")
    expect(page.get_by_role("banner")).to_contain_text("Pupil")
