"""Starting a match in the playground."""

import html
import secrets
from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html
from django.utils.safestring import SafeString

from common.web import Form, number_in
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import roster
from players.access import account_of
from players.models import RANDOM, Account, Player
from tournaments import playground
from tournaments.models import LiveSeat

_OPPONENTS = ("opponent", "opponent2", "opponent3")
_SEATS = ("First", "Second", "Third", "Fourth")


class _Select(forms.Select):
    """A list whose options can carry attributes, by value."""

    def __init__(self, options: list[tuple[str, str]], extras: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__()
        self.listed, self.extras = options, extras

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        """Django renders a template for each option, which over a few hundred bots is most of the page's time."""
        options = "".join(
            f'<option value="{html.escape(key)}"{flatatt(dict(self.extras[key])) if key in self.extras else ""}'
            f"{' selected' * (key == str(value or ''))}>{html.escape(words)}</option>"
            for key, words in self.listed
        )
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), SafeString(options))


class MatchForm(Form):
    def __init__(self, account: Account | None, data: Any = None, initial: Mapping[str, str] | None = None) -> None:
        super().__init__(data, initial=dict.fromkeys(_OPPONENTS, RANDOM) | dict(initial or {}))
        listed = roster.bots().values_list("name", "pending")
        bots = [(name, f"{name} (has pending curriculum)" if pending else name) for name, pending in listed]
        busy = {name: {"disabled": True} for name, pending in listed if pending}
        self.people = {player.name: player for player in account.humans()} if account else {}
        self._add("person", "You are", [(name, name) for name in self.people], {})
        sizes = {game.name: {"data-players": game.rules.players} for game in RuleSet.objects.order_by("pk")}
        self._add("game", "Game", [(name, name) for name in sizes], sizes, required=True)
        for key, label in zip(_OPPONENTS, ("Opponent", "Second opponent", "Third opponent"), strict=True):
            self._add(key, label, bots, busy)
        advisers = [(name, f"Reviewing with {words}") for name, words in bots]
        self._add("adviser", "You play", [("", "Alone"), *advisers], busy)
        self.fields["adviser"].help_text = "A reviewer shows its score for each move that you could make."
        seats = {str(seat): {"data-needs": seat + 1} for seat in range(MAX_PLAYERS)}
        self._add("seat", "You move", [("", "As drawn by lot"), *zip(seats, _SEATS, strict=True)], seats)

    def _add(self, key: str, label: str, choices: list[tuple[str, str]], extras: Any, required: bool = False) -> None:
        widget = _Select(choices, extras)
        self.fields[key] = forms.CharField(label=label, required=required, widget=widget)

    def clean(self) -> None:
        given = dict(self.cleaned_data)
        with self.blaming("game"):
            if "game" in given:
                self.game = RuleSet.named(given["game"])
                seats = _OPPONENTS[: self.game.rules.players - 1]
                self.opponents = [*filter(None, (self._bot(key, given.get(key) or RANDOM) for key in seats))]
        self.adviser = self._bot("adviser", given["adviser"]) if given.get("adviser") else None
        self.seat = number_in(given.get("seat", ""))
        self.person = self.people.get(given.get("person", "")) or next(iter(self.people.values()), None)

    def _bot(self, field: str, name: str) -> Player | None:
        with self.blaming(field):
            roster.check_ready(bot := Player.named(name))
            return bot
        return None


def rematch_fields(table: playground.Table, own: LiveSeat) -> dict[str, object]:
    """The form's fields for the same match again, with the person one seat on."""
    opponents = dict(zip(_OPPONENTS, (seat.player for seat in table.seats if seat is not own), strict=False))
    place = {"person": own.player or "", "adviser": own.adviser or "", "seat": (own.seat + 1) % len(table.seats)}
    return {"game": table.game, **opponents, **place}


def new_match(request: HttpRequest) -> HttpResponse:
    form = MatchForm(account_of(request), request.POST if request.method == "POST" else None, request.GET.dict())
    if form.is_valid():
        person = form.person or request.session.setdefault("guest", secrets.token_hex(16))
        with form.blaming("seat"):
            return redirect(playground.begin(form.game, person, form.opponents, form.adviser, form.seat))
    return render(request, "tournaments/new_match.html", {"form": form})
