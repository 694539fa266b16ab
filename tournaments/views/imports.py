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
            "Connect4 digit strings, Kaggle ConnectX episodes, Gomocup .psq, SGF or our JSON Lines; "
            f"up to {importing.MAX_BYTES >> 20} MB."
        ),
    )
    game = forms.CharField(
        required=False, widget=Suggesting("games"), help_text="Optional. The format and the board usually name it."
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
            return redirect(importing.start(form.cleaned_data["name"], form.cleaned_data["file"], form.chosen, account))
    return render(request, "tournaments/import.html", {"form": form, "games": RuleSet.names()})
