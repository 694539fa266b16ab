"""The page that uploads a file of matches."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.errors import Refusal
from common.names import checked_title, quoted
from common.web import Form, Suggesting
from games.models import RuleSet
from players.accounts.access import for_trainers
from players.models import Account
from tournaments.models import Tournament
from tournaments.running import importing


class MatchesForm(Form):
    name = forms.CharField(help_text="The name of the tournament that will hold them.")
    file = forms.FileField(
        allow_empty_file=True,
        help_text=(
            "Hex (SGF), Othello (PGN, GGF, SGF or lines like f5d6c3), Gomoku (PSQ or SGF), Connect Four "
            f"(Kaggle episodes or lines like 4453), or any game as JSON Lines. Up to {importing.MAX_BYTES >> 20} MB."
        ),
    )
    game = forms.CharField(
        required=False, widget=Suggesting("games"), help_text="Optional. Most files say which game they hold."
    )
    make_games = forms.BooleanField(
        required=False,
        initial=True,
        label="Make the file’s game if it is not here",
        help_text="Such as Hex on 13×13, or with a swap. Otherwise its matches are left out.",
    )

    def clean(self) -> None:
        given = dict(self.cleaned_data)
        with self.blaming("name"):
            if "name" in given and (holder := Tournament.find(checked_title(given["name"]))):
                raise Refusal(f"There is already a tournament named {quoted(holder.name)}.")
        with self.blaming("game"):
            self.chosen = RuleSet.named(given["game"]) if given.get("game") else None


@for_trainers
def upload(request: HttpRequest, account: Account) -> HttpResponse:
    form = MatchesForm(request.POST, request.FILES) if request.method == "POST" else MatchesForm()
    if form.is_valid():
        with form.blaming("file"):
            given = form.cleaned_data
            return redirect(importing.start(given["name"], given["file"], form.chosen, account, given["make_games"]))
    return render(request, "tournaments/import.html", {"form": form, "games": RuleSet.names()})
