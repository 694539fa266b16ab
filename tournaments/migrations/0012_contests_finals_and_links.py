"""Keep each contest's standings as its first final, and give a link to one that anybody could join.

It is apart from the changes to the tables, since PostgreSQL cannot make both in one transaction.
"""

import secrets
from typing import Any

from django.db import migrations


def convert(apps: Any, schema_editor: Any) -> None:
    accounts = apps.get_model("players", "Account").objects.values("email")
    for contest in apps.get_model("tournaments", "Contest").objects.all():
        unfinished = contest.state in ("running", "failed")
        if contest.standings:
            keep_standings(contest, unfinished)
        if contest.owner_id and not contest.listed_only:
            contest.invitation = secrets.token_hex(12)
            contest.save()
            contest.students.filter(email__in=accounts).update(name="")  # it was a copy of the account's
        contest.entries.exclude(student=None).update(name="")
        # Matches are now dealt otherwise, so what is under way begins again.
        contest.entries.filter(practice__isnull=False).update(practice={})
        if unfinished:
            apps.get_model("tournaments", "ContestMatch").objects.filter(entry__contest=contest, final=True).delete()
            contest.entries.filter(in_final=True).update(final={})
    forget_removed_accounts(apps.get_model("tournaments", "Student").objects.exclude(email__in=accounts))


def keep_standings(contest: Any, unfinished: bool) -> None:
    """While a later final is unfinished, nothing says which entries the standings are of."""
    marked = {} if unfinished else dict(contest.entries.filter(in_final=True).values_list("student", "pk"))
    nobody_loaded = all(row["problem"] for row in contest.standings)
    for row in contest.standings:
        del row["name"]
        row.update(entry=marked.get(row["student"]), cut_short=0, exact_against={})
        if not row["matches"]:
            row["against"] = dict.fromkeys(row["against"])
        if nobody_loaded:
            row["rank"] = None
    contest.finals.create(began=contest.frozen, matches=contest.matches, rows=contest.standings)


def forget_removed_accounts(without_account: Any) -> None:
    """Whoever handed in, or joined a contest with no class list, once had an account."""
    without_account.filter(entries__isnull=False).update(email="", extension=None)
    without_account.filter(contest__listed_only=False, entries=None).delete()


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0011_private_contests")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
