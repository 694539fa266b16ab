import csv

from playwright.sync_api import expect

from tests.agents.writing import sandboxed, source
from tests.browser.visitor import Visitor

NAME = "=1+1<i>x</i>"


@sandboxed
def test_a_teacher_runs_a_contest_and_a_student_hands_in_twice(admin, browser, site):
    site.home.run("user", "ann@example.org", "--name", NAME)
    admin.page.goto("/people/")
    admin.press("Turn uploads on")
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
    rows = [*csv.reader(admin.download(admin.link("Gradebook")).decode().splitlines())]
    assert [row[:3] for row in rows[1:]] == [[f"'{NAME}", "ann@example.org", "1"], ["", "bo@example.org", ""]]

    admin.page.goto("/new-agent/")
    admin.fill("Name", "Mine")
    admin.upload("File", source("print('hello')").encode())
    admin.press("Upload")
    admin.audit("agent-versions")
    student.page.context.close()
