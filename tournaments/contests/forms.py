"""The forms for making a contest, handing in, and extending a deadline."""

from datetime import timedelta
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from common.files.sheets import sheet_text
from common.web import Form, Suggesting, uploaded_text
from games.models import RuleSet
from players import directory
from players.accounts.roster_files import Roster, read_roster
from players.agents.bundles import MAX_BYTES
from players.models import Account, Player
from players.policies.forfeits import LEAST_MOVE_TIME, MOST_SITE_MOVE_TIME, MOVE_TIME
from tournaments.contests import entries, lifecycle
from tournaments.models import Contest, Student
from tournaments.running.planning import MAX_OPENING

# The contest's settings, by field. A field named "matches" would hide the form's own method of that name from scripts.
_SETTINGS = {key: key for key in ("name", "deadline", "takes", "move_time", "opening", "hide_names")} | {
    "pair": "matches"
}


def _moment(label: str) -> forms.DateTimeField:
    return forms.DateTimeField(label=label, widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"))


class ContestForm(Form):
    """A contest's game and reference bots are fixed once it is made, since students practise against them."""

    name = forms.CharField()
    game = forms.CharField(widget=Suggesting("games"), initial="Connect4")
    references = forms.CharField(
        label="Reference bots",
        initial="Random MCTS-100",
        help_text="Names of bots, AIs or agents, with spaces between.",
    )
    deadline = _moment("Deadline, in UTC")
    takes = forms.ChoiceField(label="Who may enter", choices=Contest.Takes.choices)
    move_time = forms.FloatField(
        label="Seconds a move", min_value=LEAST_MOVE_TIME, max_value=MOST_SITE_MOVE_TIME, initial=MOVE_TIME
    )
    pair = forms.IntegerField(
        label="Matches a pair", min_value=1, max_value=lifecycle.MAX_MATCHES, initial=lifecycle.MATCHES
    )
    opening = forms.IntegerField(
        label="Random first moves, at most", min_value=0, max_value=MAX_OPENING, initial=lifecycle.OPENING
    )
    hide_names = forms.BooleanField(label="Hide names in the standings", required=False)
    roster = forms.CharField(
        label="Class list",
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "email, name"}),
        help_text="Everyone on it gets a row in the gradebook, and nobody else may enter. With none, any user may.",
    )
    file = forms.FileField(label="Or upload it, as CSV or .xlsx", required=False, allow_empty_file=True)

    def __init__(self, contest: Contest, data: Any, files: Any) -> None:
        initial = {field: getattr(contest, key) for field, key in _SETTINGS.items()} if contest.pk else {}
        super().__init__(data, files, initial={"deadline": timezone.now() + timedelta(days=7)} | initial)
        self.contest, self.people = contest, Roster()
        if contest.pk:
            del self.fields["game"], self.fields["references"]
            self.fields["roster"].label = "Add to the class list"

    def clean(self) -> None:
        given, self.bots = dict(self.cleaned_data), []
        with self.blaming("file" if given.get("file") else "roster"):
            if given.get("file") or given.get("roster"):
                self.people = read_roster(
                    uploaded_text(given["file"], sheet_text) if given.get("file") else given["roster"]
                )
                if not self.people.people:
                    raise Refusal("The class list has no addresses that can be used.")
        if "game" not in given:
            return
        if "deadline" in given and given["deadline"] <= timezone.now():
            self.add_error("deadline", f"That is in the past: it is now {timezone.now():%H:%M on %d %B} in UTC.")
        with self.blaming("game"):
            self.contest.game = RuleSet.named(given["game"])
            with self.blaming("references"):
                for name in given.get("references", "").split()[: lifecycle.MAX_REFERENCES + 1]:
                    self.bots.append(Player.find(name) or Player.named(name.rstrip(",;")))
                    directory.check_ready_for(self.bots[-1], self.contest.game, by_worker=True)

    @transaction.atomic
    def save(self) -> None:
        for field, key in _SETTINGS.items():
            setattr(self.contest, key, self.cleaned_data[field])
        if self.contest.pk:
            lifecycle.change(self.contest)
        else:
            lifecycle.create(self.contest, self.bots)
        if self.people.people:
            entries.list_students(self.contest, self.people.people)


class HandInForm(Form):
    file = forms.FileField(
        label="Your agent",
        required=False,
        allow_empty_file=True,
        help_text=f"A Python file, or a zip of up to {MAX_BYTES >> 20} MB with agent.py at its top.",
    )
    ai = forms.ChoiceField(label="One of your AIs", required=False)

    def __init__(self, contest: Contest, account: Account, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files)
        self.contest, self.account = contest, account
        own = directory.bots().filter(type=Player.Type.AI, owner=account).values_list("name", flat=True)
        self.fields["ai"].choices = [("", "None"), *((name, name) for name in own)]  # type: ignore[attr-defined]
        if contest.takes != Contest.Takes.BOTH:
            del self.fields["file" if contest.takes == Contest.Takes.AIS else "ai"]

    def save(self) -> None:
        """A refusal becomes one of the form's errors."""
        file, ai = self.cleaned_data.get("file"), self.cleaned_data.get("ai")
        with self.blaming("ai" if ai or "file" not in self.fields else "file"):
            if (file is None) == (not ai):
                raise Refusal("Hand in a file or an AI, not both." if ai else "Choose what to hand in.")
            if file is not None:
                entries.hand_in_file(self.contest, self.account, file)
            else:
                entries.hand_in_ai(self.contest, self.account, Player.named(str(ai)))


class ExtensionForm(Form):
    student = forms.TypedChoiceField(coerce=int)
    until = _moment("New deadline, in UTC")

    def __init__(self, contest: Contest, students: list[Student], data: Any = None) -> None:
        super().__init__(data, initial={"until": max(contest.deadline, timezone.now()) + timedelta(days=2)})
        self.students = {each.pk: each for each in students}
        self.fields["student"].choices = [(each.pk, each.name or each.email) for each in students]  # type: ignore[attr-defined]

    def save(self) -> None:
        with self.blaming("until"):
            lifecycle.extend(self.students[self.cleaned_data["student"]], self.cleaned_data["until"])
