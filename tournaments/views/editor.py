"""The plan editor."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from common.errors import Refusal
from common.web import Form, Suggesting, number_in, uploaded_text
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import roster
from players.access import check_manages, for_trainers
from players.models import RANDOM, Account, Player
from tournaments import planning
from tournaments.models import Tournament
from tournaments.plan_files import read_plan

MAX_ROWS = 120  # more would pass the number of fields that Django accepts; larger plans come from files
_PLAYERS = [f"player{seat + 1}" for seat in range(MAX_PLAYERS)]
_FIELDS = ("game", *_PLAYERS, "matches", "opening")
_FIRST_ROW = {"game": "Tic-Tac-Toe", "player1": RANDOM, "player2": RANDOM, "matches": 100, "opening": 0}


class PlanForm(Form):
    name = forms.CharField()
    file = forms.FileField(
        label="Or take the sets from a CSV file",
        required=False,
        allow_empty_file=True,
        help_text="With the columns game, matches, player1, player2, and if need be player3, player4 and opening.",
    )


class SetForm(Form):
    game = forms.CharField(widget=Suggesting("games"))
    matches = forms.IntegerField(min_value=1, max_value=planning.MAX_MATCHES)
    opening = forms.IntegerField(min_value=0, max_value=planning.MAX_OPENING, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for seat, key in enumerate(_PLAYERS, 1):
            self.fields[key] = forms.CharField(label=f"Player {seat}", required=False, widget=Suggesting("bots"))

    def seats(self) -> list[forms.BoundField]:
        return [self[key] for key in _PLAYERS]

    def clean(self) -> None:
        given, players = dict(self.cleaned_data), []
        if "game" not in given:
            return
        with self.blaming("game"):
            game = RuleSet.named(given["game"])
            for key in _PLAYERS[: game.rules.players]:  # the page hides the rest
                with self.blaming(key):
                    if not given.get(key):
                        raise Refusal(f"{game} needs {game.rules.players} players.")
                    players.append(Player.named(given[key]))
                    roster.check_bot(players[-1])
        if not self.errors:
            self.plan = planning.SetPlan(game, players, given["matches"], given["opening"] or 0)


@for_trainers
def edit(request: HttpRequest, account: Account, pk: int | None = None) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk) if pk else None
    if tournament:
        check_manages(request, tournament.owner_id, tournament)
    action, _, argument = request.POST.get("do", "").partition(":")
    if request.method == "POST":
        name, rows = request.POST.get("name", ""), _rows_sent(request.POST)
    elif tournament:
        name, rows = tournament.name, [*map(_row, planning.plan_of(tournament))]
    else:
        name, rows = Tournament.free_name(f"{account.player}'s tournament"), [_FIRST_ROW]
    too_long = len(rows) > MAX_ROWS
    if action == "add" and len(rows) < MAX_ROWS:
        rows.append(rows[-1] if rows else _FIRST_ROW)
    elif action == "remove":
        rows = [row for place, row in enumerate(rows) if place != number_in(argument)]
    form = PlanForm(request.POST, request.FILES) if action == "save" else PlanForm(initial={"name": name})
    by_hand = form.is_bound and not request.FILES
    sets = [
        SetForm(request.POST if by_hand else None, prefix=str(place), initial=row)
        for place, row in enumerate([] if too_long else rows)
    ]
    if all([form.is_valid(), *(each.is_valid() for each in sets if by_hand)]):
        with form.blaming("file"):
            plans = [each.plan for each in sets] if by_hand else read_plan(uploaded_text(form.cleaned_data["file"]))
            planning.check_size(plans)
        if not form.errors:
            with form.blaming("name"):
                if tournament is None:
                    return redirect(planning.create(form.cleaned_data["name"], plans, account))
                planning.edit(tournament, form.cleaned_data["name"], plans)
                return redirect(tournament)
    context = {
        "form": form,
        "sets": sets,
        "editing": pk,
        "too_long": too_long,
        "games": RuleSet.objects.order_by("pk"),
        "bots": roster.bots().values_list("name", flat=True),
    }
    return render(request, "tournaments/editor.html", context)


def _rows_sent(sent: QueryDict) -> list[dict[str, Any]]:
    places = [place for place in range(MAX_ROWS) if f"{place}-game" in sent]
    return [{field: sent.get(f"{place}-{field}", "") for field in _FIELDS} for place in places]


def _row(plan: planning.SetPlan) -> dict[str, Any]:
    players = dict(zip(_PLAYERS, map(str, plan.players), strict=False))
    return {"game": plan.game.name, **players, "matches": plan.matches, "opening": plan.opening}
