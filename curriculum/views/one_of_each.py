"""The page that raises an AI for each algorithm, and opens their curves."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.names import MAX_NAME
from common.web import Form, Suggesting
from curriculum.evaluation.curves import Curve, curves_address
from curriculum.study.one_of_each import check_teaches, one_of_each
from games.models import RuleSet
from players import directory
from players.accounts.access import for_trainers
from players.ai.algorithms import LINEAR
from players.models import Account, Player
from tournaments.models import Tournament


class OneOfEachForm(Form):
    name_prefix = forms.CharField(
        label="Name prefix",
        max_length=MAX_NAME - 1 - max(map(len, LINEAR)),
        help_text="With Lab, they are named Lab-perceptron, Lab-naive-bayes and so on.",
    )
    game = forms.CharField(initial="3on5sq", widget=Suggesting("games"), help_text="The game that they study and play.")
    curriculum = forms.CharField(
        required=False,
        widget=Suggesting("curricula"),
        help_text="Leave it empty for 500 random matches of that game. Or name a tournament, or an AI to learn from.",
    )


@for_trainers
def page(request: HttpRequest, account: Account) -> HttpResponse:
    form = OneOfEachForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        given = form.cleaned_data
        with form.blaming("game"):
            game = RuleSet.named(given["game"])
        with form.blaming("curriculum"):
            curriculum = _curriculum(given["curriculum"], account) if given["curriculum"] else None
            if curriculum and not form.errors:
                check_teaches(curriculum, game)
        if not form.errors:
            with form.blaming("name_prefix"):
                ais, benchmark = one_of_each(given["name_prefix"], game, curriculum, account)
                chosen = [
                    Curve(ai, game, score) for score in ("strength", "yardstick", "accuracy", "rating") for ai in ais
                ]
                return redirect(f"{curves_address(chosen)}&tournament={benchmark.pk}")
    tournaments = Tournament.objects.filter(archived=False).order_by("-pk").values_list("name", flat=True)
    context = {
        "form": form,
        "games": RuleSet.names(),
        "curricula": [*tournaments, *directory.bots().filter(type=Player.Type.AI).values_list("name", flat=True)],
    }
    return render(request, "curriculum/one_of_each.html", context)


def _curriculum(name: str, account: Account) -> Tournament | Player:
    ai = Player.find(name)
    if not (ai and ai.is_ai) or Tournament.find(name):
        return Tournament.named(name)
    directory.check_shared(ai, account)
    return ai
