"""The plan editor."""

from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from common.errors import Refusal
from common.files.sheets import sheet_text
from common.web import Form, Suggesting, number_in, uploaded_text
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import directory
from players.accounts.access import check_manages, for_trainers
from players.models import RANDOM, Account
from players.policies.forfeits import LEAST_MOVE_TIME, MOST_REMOTE_MOVE_TIME, MOST_SITE_MOVE_TIME, MOVE_TIME
from tournaments.models import Tournament
from tournaments.running import planning
from tournaments.running.plan_files import read_plan

MAX_ROWS = 120  # more would pass the number of fields that Django accepts; larger plans come from files
_PLAYERS = [f"player{seat + 1}" for seat in range(MAX_PLAYERS)]
_FIELDS = ("game", *_PLAYERS, "matches", "opening", "move_time")
_FIRST_ROW = {"game": "Tic-Tac-Toe", "player1": RANDOM, "player2": RANDOM, "matches": 100, "opening": 0, "move_time": 1}


class PlanForm(Form):
    name = forms.CharField()
    file = forms.FileField(
        label="Or take the sets from a CSV file",
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"data-read-at-once": True}),  # its sets come back as rows, even if the name is refused
        help_text=(
            "An .xlsx workbook will do too. The columns are game, matches, player1, player2, and if need be player3, "
            "player4, opening and move_time."
        ),
    )


class SetForm(Form):
    game = forms.CharField(widget=Suggesting("games"))
    matches = forms.IntegerField(min_value=1, max_value=planning.MAX_MATCHES)
    opening = forms.IntegerField(min_value=0, max_value=planning.MAX_OPENING, required=False)
    move_time = forms.FloatField(min_value=LEAST_MOVE_TIME, max_value=MOST_REMOTE_MOVE_TIME, required=False)

    def __init__(self, names: planning.Names, place: int, row: dict[str, Any], checked: bool) -> None:
        sent = {f"{place}-{key}": value for key, value in row.items()}
        super().__init__(sent if checked else None, prefix=str(place), initial=row)
        self.names = names
        for seat, key in enumerate(_PLAYERS, 1):
            self.fields[key] = forms.CharField(label=f"Player {seat}", required=False, widget=Suggesting("bots"))

    def seats(self) -> list[forms.BoundField]:
        return [self[key] for key in _PLAYERS]

    def clean(self) -> None:
        given = dict(self.cleaned_data)
        players = []
        if "game" not in given:
            return
        with self.blaming("game"):
            game = self.names.game(given["game"])
            for key in _PLAYERS[: game.rules.players]:  # the page hides the rest
                with self.blaming(key):
                    if not given.get(key):
                        raise Refusal(f"{game} needs {game.rules.players} players.")
                    players.append(self.names.player(given[key]))
                    directory.check_bot(players[-1])
                    directory.check_plays(players[-1], game)
        if not self.errors:
            with self.blaming("move_time"):
                seconds = given["move_time"] or MOVE_TIME
                self.plan = planning.SetPlan(game, players, given["matches"], given["opening"] or 0, seconds)
                self.plan.check_move_time(MOST_SITE_MOVE_TIME)


@dataclass
class Draft:
    """The sets in the editor. A plan too long for rows is carried whole: as its file's text, or as it is stored."""

    rows: list[dict[str, Any]]
    whole: list[planning.SetPlan] = field(default_factory=list)
    text: str = ""

    @classmethod
    def of(cls, plans: list[planning.SetPlan], text: str = "") -> "Draft":
        return cls([*map(_row, plans)]) if len(plans) <= MAX_ROWS else cls([], plans, text)


@for_trainers
def edit(request: HttpRequest, account: Account, pk: int | None = None) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk) if pk else None
    if tournament:
        check_manages(request, tournament.owner_id, tournament)
        if tournament.is_imported:
            return redirect(tournament)
    action, _, argument = request.POST.get("do", "").partition(":")
    if request.method == "POST":
        form = PlanForm(request.POST, request.FILES)
        draft = _draft_sent(request, form, tournament)
        if action != "save":
            form.errors.pop("name", None)
    else:
        name = tournament.name if tournament else Tournament.free_name(f"{account.player}'s tournament")
        form = PlanForm(initial={"name": name})
        draft = Draft.of(planning.plan_of(tournament)) if tournament else Draft([_FIRST_ROW])
    if action == "add" and not draft.whole and len(draft.rows) < MAX_ROWS:
        draft.rows.append(draft.rows[-1] if draft.rows else _FIRST_ROW)
    elif action == "remove" and not request.FILES:  # a file's sets have taken the place of the one that was meant
        draft.rows = [row for place, row in enumerate(draft.rows) if place != number_in(argument)]
    names = planning.Names()
    sets = [
        SetForm(names, place, row, action == "save" and "file" not in form.errors)
        for place, row in enumerate(draft.rows)
    ]
    if action == "save" and all([form.is_valid(), *(each.is_valid() for each in sets)]):
        plans = draft.whole or [each.plan for each in sets]
        with form.blaming(None):
            planning.check_size(plans)
            with form.blaming("name"):
                if tournament is None:
                    return redirect(planning.create(form.cleaned_data["name"], plans, account))
                planning.edit(tournament, form.cleaned_data["name"], plans)
                return redirect(tournament)
    context = {
        "form": form,
        "sets": sets,
        "draft": draft,
        "full": len(sets) == MAX_ROWS,
        "editing": pk,
        "games": RuleSet.objects.order_by("pk"),
        "bots": directory.bots().values_list("name", flat=True),
    }
    return render(request, "tournaments/editor.html", context)


def _draft_sent(request: HttpRequest, form: PlanForm, tournament: Tournament | None) -> Draft:
    """A chosen file's sets; or, if there is none or it is refused, those that the page had."""
    form.full_clean()
    if file := form.cleaned_data.get("file"):
        with form.blaming("file"):
            text = uploaded_text(file, sheet_text)
            warnings = list[str]()
            draft = Draft.of(read_plan(text, warnings.append), text)
            for warning in warnings:
                messages.warning(request, warning)
            return draft
    if text := request.POST.get("kept", ""):
        with form.blaming("file"):
            return Draft.of(read_plan(text), text)
    rows = _rows_sent(request.POST)
    if not rows and tournament and tournament.sets.count() > MAX_ROWS:
        return Draft.of(planning.plan_of(tournament))
    return Draft(rows)


def _rows_sent(sent: QueryDict) -> list[dict[str, Any]]:
    places = [place for place in range(MAX_ROWS) if f"{place}-game" in sent]
    return [{key: sent.get(f"{place}-{key}", "") for key in _FIELDS} for place in places]


def _row(plan: planning.SetPlan) -> dict[str, Any]:
    players = dict(zip(_PLAYERS, map(str, plan.players), strict=False))
    return {
        "game": plan.game.name,
        **players,
        "matches": plan.matches,
        "opening": plan.opening,
        "move_time": plan.move_time,
    }
