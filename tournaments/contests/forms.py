"""The forms for making a contest, handing in, and extending a deadline."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from common.files.sheets import sheet_text
from common.web import Form, Suggesting, uploaded_text
from common.wording import counted
from games.models import RuleSet
from players import directory
from players.agents.bundles import MAX_BYTES
from players.models import Account, Player
from players.policies.forfeits import LEAST_MOVE_TIME, MOST_REMOTE_MOVE_TIME, MOST_SITE_MOVE_TIME, MOVE_TIME
from tournaments.contests import handing_in, lifecycle, students
from tournaments.contests.class_lists import ClassList, read_class_list
from tournaments.models import Contest
from tournaments.running.planning import MAX_OPENING

# The contest's settings, by field. A field named "matches" would hide the form's own method of that name from scripts.
_SETTINGS = {
    "name": "name",
    "deadline": "deadline",
    "takes": "takes",
    "move_time": "move_time",
    "remote_move_time": "remote_move_time",
    "pair": "matches",
    "opening": "opening",
    "publish_names": "publish_names",
    "points": "points",
}
_MINUTES_A_DAY = 24 * 60


def _moment(label: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local", "data-local": True}, "%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, widget=widget)


class _LocalTimeForm(Form):
    """Its one moment is typed in the viewer's time zone. `local_time.js` says how far that is from UTC on that day."""

    utc_offset = forms.IntegerField(
        required=False,
        min_value=1 - _MINUTES_A_DAY,
        max_value=_MINUTES_A_DAY - 1,
        widget=forms.HiddenInput({"autocomplete": "off"}),
    )

    def _as_typed(self, field: str) -> datetime:
        zone = timezone.get_fixed_timezone(self.cleaned_data.get("utc_offset") or 0)
        return self.cleaned_data[field].replace(tzinfo=zone)


class ContestForm(_LocalTimeForm):
    """A contest's game, reference bots and cap on bytes are fixed once it is made, since students work to them."""

    name = forms.CharField()
    game = forms.CharField(widget=Suggesting("games"), initial="Connect4")
    references = forms.CharField(
        label="Reference bots",
        initial="Random MCTS-100",
        help_text="Every entry practises against these, and plays them in the final. Put spaces between the names.",
    )
    deadline = _moment("Deadline")
    takes = forms.ChoiceField(
        label="What students hand in",
        choices=Contest.Takes.choices,
        help_text="An agent is a program that they write. An AI is one that they train here, which only Trainers can.",
    )
    move_time = forms.FloatField(
        label="Seconds a move",
        min_value=LEAST_MOVE_TIME,
        max_value=MOST_SITE_MOVE_TIME,
        initial=MOVE_TIME,
        help_text="An agent that takes more processor time than this loses the match.",
    )
    remote_move_time = forms.FloatField(
        label="Seconds a move for a remote agent",
        required=False,
        min_value=LEAST_MOVE_TIME,
        max_value=MOST_REMOTE_MOVE_TIME,
        help_text="Leave it empty to allow none. One runs on its student’s computer, so you cannot see its code.",
    )
    pair = forms.IntegerField(
        label="Matches against each opponent",
        min_value=1,
        max_value=lifecycle.MAX_MATCHES,
        initial=lifecycle.MATCHES,
        help_text="More matches make the ranks surer. You can play more after the final.",
    )
    opening = forms.IntegerField(
        label="Random first moves, at most",
        min_value=0,
        max_value=MAX_OPENING,
        initial=lifecycle.OPENING,
        help_text="They keep two programs from playing the same match every time.",
    )
    max_bytes = forms.IntegerField(
        label="Bytes an agent may have",
        required=False,
        min_value=1,
        max_value=lifecycle.MOST_BYTES,
        help_text="All of its code and data count, unpacked. Leave it empty for no cap.",
    )
    points = forms.FloatField(
        label="Points out of",
        required=False,
        min_value=0.01,
        max_value=lifecycle.MOST_POINTS,
        help_text="The gradebook’s maximum. If it is empty, that is 100, or what Moodle’s worksheet says.",
    )
    publish_names = forms.BooleanField(label="Let students see one another’s names in the standings", required=False)
    roster = forms.CharField(
        label="Class list",
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "email, name, team"}),
        help_text="Only those on it can see the contest and enter. Leave it empty to get a link that students join by.",
    )
    file = forms.FileField(label="Or upload it, as CSV or .xlsx", required=False, allow_empty_file=True)

    def __init__(self, contest: Contest, data: Any, files: Any) -> None:
        initial = {field: getattr(contest, key) for field, key in _SETTINGS.items()} if contest.pk else {}
        super().__init__(data, files, initial={"deadline": timezone.now() + timedelta(days=7)} | initial)
        self.contest = contest
        self.class_list = ClassList()
        self.bots: list[Player] = []
        self.asks_to_close = False
        if contest.pk:
            del self.fields["game"], self.fields["references"], self.fields["max_bytes"]
            self.fields["roster"].label = "Add to the class list"
            self.fields["roster"].help_text = "Each gets a row in the gradebook. Whoever could enter before still can."
        if contest.pk and contest.finals.exists():
            for field in ("move_time", "opening"):
                self.fields[field].help_text += " If you change this, the next final plays every match again."

    def clean(self) -> None:
        given = dict(self.cleaned_data)
        with self.blaming("file" if given.get("file") else "roster"):
            if given.get("file") or given.get("roster"):
                self.class_list = read_class_list(
                    uploaded_text(given["file"], sheet_text) if given.get("file") else given["roster"]
                )
                if unlisted := sum(not member.email for member in self.class_list.members):
                    self.class_list.warnings.append(
                        f"The class list has no email address for {counted(unlisted, 'student')}, "
                        "who can be marked from a download, but cannot hand in here."
                    )
        if "deadline" in given:
            self._check_deadline()
        if "game" not in given:
            return
        with self.blaming("game"):
            self.contest.game = RuleSet.named(given["game"])
            with self.blaming("references"):
                for name in given.get("references", "").split()[: lifecycle.MAX_REFERENCES + 1]:
                    self.bots.append(Player.find(name) or Player.named(name.rstrip(",;")))
                    directory.check_ready_for(self.bots[-1], self.contest.game, by_worker=True)

    def _check_deadline(self) -> None:
        deadline = self.cleaned_data["deadline"] = self._as_typed("deadline")
        if self.contest.pk and deadline == self.contest.deadline.replace(second=0, microsecond=0):
            self.cleaned_data["deadline"] = self.contest.deadline  # the box has no seconds
        elif deadline > timezone.now():
            return
        elif not self.contest.pk:
            self.add_error("deadline", "That is in the past.")
        elif self.contest.state == Contest.State.OPEN and self.data.get("do") != "close":
            self.asks_to_close = True
            self.add_error("deadline", "That is in the past. Do you want to stop hand-ins, and run the final now?")

    @transaction.atomic
    def save(self) -> None:
        for field, key in _SETTINGS.items():
            setattr(self.contest, key, self.cleaned_data[field])
        if self.contest.pk:
            lifecycle.change(self.contest)
            students.add(self.contest, self.class_list)
        else:
            self.contest.max_bytes = self.cleaned_data["max_bytes"]
            lifecycle.create_for_class(self.contest, self.bots, self.class_list)


class HandInForm(Form):
    file = forms.FileField(
        label="Your agent",
        required=False,
        allow_empty_file=True,
        help_text=f"A Python file, or a zip of up to {MAX_BYTES >> 20} MB. Of several agents in it, the best counts.",
    )
    ai = forms.ChoiceField(label="One of your AIs", required=False)

    def __init__(self, contest: Contest, account: Account, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files)
        self.contest = contest
        self.account = account
        own = directory.bots().filter(type=Player.Type.AI, owner=account).values_list("name", flat=True)
        self.fields["ai"].choices = [("", "Choose one"), *((name, name) for name in own)]  # type: ignore[attr-defined]
        self.lacks_ai = contest.takes != Contest.Takes.AGENTS and not own
        if contest.takes == Contest.Takes.AIS:
            del self.fields["file"]
        if contest.takes == Contest.Takes.AGENTS or (self.lacks_ai and not self.data.get("ai")):
            del self.fields["ai"]

    def save(self, arrived: datetime) -> None:
        """A refusal becomes one of the form's errors."""
        file, ai = self.cleaned_data.get("file"), self.cleaned_data.get("ai")
        with self.blaming("ai" if ai else next(iter(self.fields), None)):
            if (file is None) == (not ai):
                raise Refusal("Hand in a file or an AI, not both." if ai else "Choose what to hand in.")
            if file is not None:
                handing_in.hand_in_file(self.contest, self.account, file, arrived)
            else:
                handing_in.hand_in_ai(self.contest, self.account, Player.named(str(ai)), arrived)


class ExtensionForm(_LocalTimeForm):
    student = forms.TypedChoiceField(coerce=int)
    until = _moment("New deadline")

    def __init__(self, contest: Contest, data: Any = None) -> None:
        super().__init__(data, initial={"until": max(contest.deadline, timezone.now()) + timedelta(days=2)})
        self.students = students.described(contest.students.exclude(email="")).in_bulk()
        choices = [(pk, each.shown_name or each.email) for pk, each in self.students.items()]
        self.fields["student"].choices = choices  # type: ignore[attr-defined]

    def save(self) -> None:
        with self.blaming("until"):
            lifecycle.extend(self.students[self.cleaned_data["student"]], self._as_typed("until"))
