import csv

import pytest
from playwright.sync_api import expect

from tests.agents.writing import sandboxed, source, zipped
from tests.browser.visitor import Visitor
from tests.contests.test_downloads import LEFT, WORKSHEET

NAME = "=1+1<i>x</i>"


def allow_uploads(admin):
    admin.page.goto("/people/")
    if admin.button("Turn uploads on").count():  # the tests share one site
        admin.press("Turn uploads on")


@sandboxed
@pytest.mark.slow
def test_a_teacher_runs_a_contest_and_a_student_hands_in_twice(admin, browser, site):
    site.home.run("user", "ann@example.org", "--name", NAME)
    allow_uploads(admin)
    admin.page.goto("/contests/")
    admin.follow("New contest")
    admin.fill("Name", "Autumn <b>term</b>")
    admin.fill("Class list", "ann@example.org\nbo@example.org")
    admin.is_refused("Reference bots", "Randum", "Save the contest", 'Did you mean "Random"')
    admin.audit("contest-new")
    admin.press("Save the contest")

    student = Visitor(browser.new_context(base_url=site.address).new_page())
    student.page.goto(site.home.run("login", "ann@example.org").split()[-1])
    student.press("Sign in")
    student.page.goto(admin.page.url)
    student.upload("Your agent", b"print('<script>alert(1)</script>'\n")
    student.press("Hand in")
    student.sees("It does not compile: SyntaxError at line 1.")
    student.upload("Your agent", source("print('<img src=x> at', len(position.history))").encode())
    student.press("Hand in")
    student.sees("<img src=x> at")
    student.sees("Lost matches")
    student.audit("contest-student")
    student.page.get_by_role("link", name="Practice match").first.click()
    student.sees("practice match")
    student.audit("contest-match")

    admin.page.reload()
    admin.press("Run the final now")
    expect(admin.page.get_by_role("region", name="Standings")).to_contain_text(NAME)
    admin.audit("contest-owner")
    rows = [*csv.reader(admin.download(admin.link("Gradebook")).decode("utf-8-sig").splitlines())]
    assert [row[:3] for row in rows[1:]] == [[f"'{NAME}", "ann@example.org", "1"], ["", "bo@example.org", ""]]

    admin.page.goto("/new-agent/")
    admin.fill("Name", "Mine")
    admin.upload("File", source("print('hello')").encode())
    admin.press("Upload")
    admin.audit("agent-versions")
    student.page.context.close()


@pytest.mark.slow
@sandboxed
def test_a_teacher_marks_a_download_and_gets_a_worksheet_back(admin):
    allow_uploads(admin)
    admin.page.goto("/contests/new/")
    admin.fill("Name", "Homework 4")
    admin.fill("Reference bots", "Random")
    admin.fill("Matches against each opponent", "2")
    admin.press("Save the contest")
    admin.follow("Upload hand-ins")
    admin.upload("The hand-ins", b"not a zip")
    admin.press("Read the download")
    admin.error_beside("The hand-ins", "not a zip")
    admin.audit("contest-download")
    two_techniques = zipped({"left.py": LEFT, "crash.py": source("1 / 0"), "report.pdf": "%PDF"})
    files = {
        "Red_1_assignsubmission_file/hw4.zip": two_techniques,
        "Blue_2_assignsubmission_file/agent.py": LEFT,
        "Purple_3_assignsubmission_file/report.pdf": "%PDF",
        "instructions.pdf": "%PDF",
    }
    admin.upload("The hand-ins", zipped(files))
    admin.upload("Class list, if you have one", WORKSHEET.encode("cp1252"))
    admin.press("Read the download")
    for words in ("Zoë Lee & Bo Ray", "Plays left.py", "matches nobody", "Di Fox", "instructions.pdf"):
        admin.sees(words)
    admin.audit("contest-understood")
    admin.press("Enter these hand-ins")
    admin.press("Run the final now")
    admin.sees("Marked by left.py")
    admin.sees("The same moves in every match: =Cy Orr, Zoë Lee & Bo Ray.")
    admin.audit("contest-marked")
    rows = csv.DictReader(admin.download(admin.link("Gradebook")).decode("utf-8-sig").splitlines())
    grades = {row["Identifier"]: row["Grade"] for row in rows}
    assert grades["Participant 11"] == grades["Participant 12"] == grades["Participant 13"] != ""
    assert grades["Participant 14"] == ""
    admin.unfold("A working agent")
    admin.sees("redscience agent check Connect4")
    admin.audit("contest-starter")
    admin.page.get_by_role("listitem").filter(has_text="Bo Ray").get_by_role("link").click()
    admin.page.get_by_role("link", name="Final match").first.click()
    admin.sees("--after")
    admin.audit("contest-forfeit")


def test_deadlines_are_local_and_a_creator_is_told_why_they_have_no_ai(admin, browser, site):
    site.home.run("user", "cato@example.org", "--name", "Cato")

    def visitor(email, zone):
        context = browser.new_context(base_url=site.address, timezone_id=zone, locale="en-GB")
        someone = Visitor(context.new_page())
        someone.page.goto(site.home.run("login", email).split()[-1])
        someone.press("Sign in")
        return someone

    site.home.run("user", "teacher@example.org", "--name", "Teacher", "--role", "trainer")
    teacher, student = visitor("teacher@example.org", "America/New_York"), visitor("cato@example.org", "Asia/Kolkata")
    teacher.page.goto("/contests/new/")
    teacher.sees("In your time zone, America/New York.")
    teacher.fill("Name", "Raised")
    teacher.fill("Deadline", "2040-07-01T17:00")
    teacher.field("What students hand in").select_option("AIs")
    teacher.is_refused("Game", "Chess", "Save the contest", "Chess")
    teacher.press("Save the contest")
    teacher.sees("1 Jul 2040, 17:00")
    link = teacher.field("Send the class this link").input_value()
    teacher.follow("Edit")
    expect(teacher.field("Deadline")).to_have_value("2040-07-01T17:00")

    student.page.goto(link)
    student.sees("2 Jul 2040, 02:30")
    student.audit("contest-join")
    student.press("Join the contest")
    for width in (390, 1200):
        student.page.set_viewport_size({"width": width, "height": 760})
        expect(student.page.get_by_text("Only Trainers can make one")).to_be_in_viewport()
        expect(student.page.get_by_role("combobox")).to_have_count(0)
    student.audit("contest-creator")
    for someone in (teacher, student):
        someone.page.context.close()
