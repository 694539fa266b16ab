"""A contest on the site, set up through its pages."""

import csv
import io
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from players import accounts, directory
from players.ai.algorithms import checked_settings
from players.models import SiteSettings
from tests.helpers import drain
from tests.pages import Browser
from tournaments.models import Contest


def typed(moment):
    return f"{moment:%Y-%m-%dT%H:%M}"


class Classroom:
    """Its students hand in AIs that know nothing, which need no sandbox, unless they are given code."""

    def __init__(self, owner, **settings):
        SiteSettings.objects.update_or_create(pk=1, defaults={"agent_uploads": True})
        self.teacher = Browser(owner)
        self.teacher.open("/contests/new/")
        usual = {"name": "Autumn Cup", "game": "Tic-Tac-Toe", "takes": "both", "references": "Random", "pair": 4}
        self.address = self.teacher.press("Save the contest", **usual | settings).address
        self.link = self.contest.invitation and self.teacher.page.text.split('id="link" value="')[1].split('"')[0]

    @property
    def contest(self):
        return Contest.objects.latest("pk")

    def student(self, name, role="trainer"):
        account = accounts.enrol(f"{name.lower()}@example.org", name, role)[0]
        student = Browser(account)
        student.account = account
        if self.link:
            student.open(self.link)
            student.press("Join the contest")
        return student

    def hand_in(self, student, code=None):
        if code is None:
            name = f"Net{student.account.pk}-{self.contest.entries.count()}"
            given = {"ai": directory.create_ai(name, checked_settings(), student.account).name}
        else:
            given = {"file": SimpleUploadedFile("mine.py", code.encode())}
        student.open(self.address)
        return student.press("Hand in", **given)

    def entered(self, *names):
        students = [self.student(name) for name in names]
        for student in students:
            self.hand_in(student)
        return students

    def press(self, button, **given):
        self.teacher.open(self.address)
        return self.teacher.press(button, **given)

    def edit(self, **settings):
        self.teacher.open(f"{self.address}edit/")
        return self.teacher.press("Save the contest", **settings)

    def run_final(self):
        self.press("Run the final now" if self.contest.state == "open" else "Run the final again")
        drain()

    def extend(self, student):
        row = self.contest.students.get(email=student.account.email)
        self.press("Extend", student=row.pk, until=typed(timezone.now() + timedelta(days=1)))

    def grades(self, query=""):
        text = self.teacher.get(f"{self.address}grades.csv{query}").getvalue().decode("utf-8-sig")
        return {row["name"] or row["address"]: row for row in csv.DictReader(io.StringIO(text))}
