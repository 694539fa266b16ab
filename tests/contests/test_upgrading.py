"""A contest of the last release opens whole, and private."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from games.models import RuleSet
from players.models import Player
from tests.pages import Browser
from tournaments.contests.gradebook import gradebook
from tournaments.models import Contest

BEFORE = "tournaments", "0011_private_contests"
MOVING = "tournaments", "0012_contests_finals_and_links"


@pytest.fixture
def old(db):
    """The models while a contest had both its old columns and its new ones. The test's transaction takes them away."""
    loader = MigrationExecutor(connection).loader
    apps = loader.project_state(BEFORE).apps
    with connection.cursor() as cursor:
        for name in ("hide_names", "listed_only", "standings"):
            kind = apps.get_model("tournaments", "Contest")._meta.get_field(name).db_type(connection)
            cursor.execute(f"ALTER TABLE tournaments_contest ADD COLUMN {name} {kind}")
    return apps, loader.get_migration(*MOVING).operations[0].code


def test_standings_are_kept_and_an_open_contest_becomes_private(old, cast):
    apps, convert = old
    terms = {
        "move_time": 1,
        "matches": 2,
        "opening": 0,
        "seed": 1,
        "deadline": timezone.now(),
        "frozen": timezone.now(),
    }
    contest = apps.get_model("tournaments", "Contest").objects.create(
        name="Old", key="old", owner_id=cast["owner"].pk, game_id=RuleSet.named("Achi").pk, state="finished", **terms
    )
    contest.entries.create(name="Random", player_id=Player.named("Random").pk, practice=None)
    for name, email, rank, score in (("Was", "creator@example.org", 1, 1.0), ("Gone", "gone@example.org", 2, 0.25)):
        student = contest.students.create(name=name, email=email)
        contest.entries.create(student=student, name=name, loads=True, in_final=True, practice=None)
        figures = {"rank": rank, "score": score, "interval": [0.1, 1], "matches": 4, "against": {"Random": score}}
        notes = {"forfeits": {"time": 0, "illegal": 0, "crash": 0}, "forfeit_reason": None, "problem": None}
        contest.standings.append({"name": name, "student": student.pk, "exact": None} | figures | notes)
    contest.save()
    convert(apps, None)

    contest = Contest.objects.get()
    assert [*gradebook(contest, contest.finals.get()).rows] == [
        ["Creator", "creator@example.org", 1, 1.0, 1.0, 0, "", 1, 2, 100, 100, None, None, "", None, "", "", ""],
        ["Gone", "", 2, 0.25, 0.25, 0, "", 1, 2, 25, 100, None, None, "", None, "", "", ""],
    ]
    assert Browser(cast["trainer"]).get(contest.get_absolute_url()).status_code == 403
    page = Browser(cast["creator"]).open(contest.get_absolute_url()).text
    assert contest.invitation and "25.0%" in page and "Gone" not in page
