"""Starting a match in the playground."""

import secrets
from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.web import Form
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import roster
from players.access import account_of
from players.models import RANDOM, Player
from tournaments import playground
from tournaments.models import LiveSeat

_OPPONENTS = ("opponent", "opponent2", "opponent3")
_SEATS = ("First", "Second", "Third", "Fourth")


class _Select(forms.Select):
    """A list whose options can carry attributes, by value."""

    extras: Mapping[str, Mapping[str, Any]] = {}

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"].update(self.extras.get(value, {}))
        return option


class MatchForm(Form):
    def __init__(self, data: Any = None, initial: Mapping[str, str] | None = None) -> None:
        super().__init__(data, initial=dict.fromkeys(_OPPONENTS, RANDOM) | dict(initial or {}))
        self.games = {game.name: game for game in RuleSet.objects.order_by("pk")}
        self.bots = {bot.name: bot for bot in Player.objects.exclude(type=Player.Type.HUMAN).order_by("-type", "key")}
        bots = [(name, f"{name} (has pending curriculum)" if bot.pending else name) for name, bot in self.bots.items()]
        busy = {name: {"disabled": True} for name, bot in self.bots.items() if bot.pending}
        sizes = {name: {"data-players": game.rules.players} for name, game in self.games.items()}
        self._add("game", "Game", [(name, name) for name in self.games], sizes, required=True)
        for key, label in zip(_OPPONENTS, ("Opponent", "Second opponent", "Third opponent"), strict=True):
            self._add(key, label, bots, busy)
        advisers = [(name, f"Reviewing with {words}") for name, words in bots]
        self._add("adviser", "You play", [("", "Alone"), *advisers], busy)
        self.fields["adviser"].help_text = "A reviewer shows its score for each move that you could make."
        seats = {str(seat): {"data-needs": seat + 1} for seat in range(MAX_PLAYERS)}
        self._add("seat", "You move", [("", "As drawn by lot"), *zip(seats, _SEATS, strict=True)], seats)

    def _add(self, key: str, label: str, choices: list[tuple[str, str]], extras: Any, required: bool = False) -> None:
        self.fields[key] = forms.ChoiceField(label=label, choices=choices, required=required, widget=_Select)
        self.fields[key].widget.extras = extras

    def clean(self) -> None:
        self.game = self.games.get(self.cleaned_data.get("game", ""))
        seats = _OPPONENTS[: self.game.rules.players - 1] if self.game else ()
        for key in (*seats, "adviser"):
            if bot := self.bots.get(self.cleaned_data.get(key, "")):
                with self.blaming(key):
                    roster.check_ready(bot)
        self.opponents = [self.bots[self.cleaned_data.get(key) or RANDOM] for key in seats]


def rematch_fields(table: playground.Table, own: LiveSeat) -> dict[str, object]:
    """The form's fields for the same match again, with the person one seat on."""
    opponents = dict(zip(_OPPONENTS, (seat.player for seat in table.seats if seat is not own), strict=False))
    return {"game": table.game, **opponents, "adviser": own.adviser or "", "seat": (own.seat + 1) % len(table.seats)}


def new_match(request: HttpRequest) -> HttpResponse:
    form = MatchForm(request.POST if request.method == "POST" else None, request.GET.dict())
    if form.is_valid() and form.game:
        account, seat = account_of(request), form.cleaned_data["seat"]
        person = account.player if account else request.session.setdefault("guest", secrets.token_hex(16))
        adviser = form.bots.get(form.cleaned_data["adviser"])
        with form.blaming("seat"):
            live = playground.begin(form.game, person, form.opponents, adviser, int(seat) if seat else None)
            return redirect(live)
    return render(request, "tournaments/new_match.html", {"form": form})
