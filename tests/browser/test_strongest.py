"""A trainer makes the strongest AI, coaches it, plays it, reads why it moves, and teaches it."""

import re

import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_a_trainer_makes_coaches_plays_and_reads_a_strongest_ai(admin, page):
    page.goto("/new-ai/")
    admin.fill("Name", "Deep")
    admin.field("Strongest").check()
    admin.unfold("other settings")
    expect(admin.field("Algorithm")).to_have_value("neural-network")
    expect(admin.field("Lookahead")).to_have_value("3000")
    admin.field("Continuous learning").select_option("Continuous Learning On")
    admin.audit("new-ai-strongest")
    admin.press("Create AI")

    admin.fill("Matches in all", "150")
    admin.press("Train on this game")
    expect(page.locator("#coaching-ended")).to_contain_text("has finished", timeout=120_000)
    admin.follow("Play")
    admin.field("You move").select_option("First")
    admin.press("Start the match")
    for _ in range(3):
        length = page.locator(".playground").get_attribute("data-length")
        admin.button("Accept").click()
        expect(page.locator(".playground")).not_to_have_attribute("data-length", length)
    reasons = page.locator("#reasons")
    expect(reasons).to_contain_text(re.compile(r"[+−-]0\.\d{3}.*Then it expects \d", re.S))
    for reason in reasons.locator("[data-spaces]").all()[:1]:
        reason.focus()
        expect(page.locator(".reasoned")).to_have_count(len(reason.get_attribute("data-spaces").split()))
    admin.audit("playground-reasons")

    admin.button("Resign").click()
    expect(page.locator("#taught")).to_contain_text("Deep has learned from this match. Its score for playing")
    expect(page.locator("#table[aria-busy]")).to_have_count(0)
    admin.audit("playground-taught")
    admin.follow("Replay")
    page.goto(f"{page.url}?at=3&ai=Deep")
    expect(reasons).to_contain_text("Then it expects")
    admin.audit("replay-reasons")


def test_an_ai_is_tuned_and_its_page_charts_the_trials(admin, page):
    page.goto("/new-ai/")
    admin.fill("Name", "Plain")
    admin.unfold("other settings")
    admin.field("Curriculum tuning").select_option("Tune to curriculum")
    admin.press("Create AI")
    admin.press("Add Random 3on5sq 500")
    admin.press("Study now")
    expect(page.get_by_role("link", name="Tuned to its curriculum")).to_be_visible(timeout=120_000)
    admin.unfold("trials")
    expect(page.get_by_role("heading", name="What was tried")).to_be_visible()
    expect(admin.field("Curriculum tuning")).to_be_disabled()
    expect(admin.field("Continuous learning")).to_be_enabled()
    admin.audit("curriculum-tuned")
