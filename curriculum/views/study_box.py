"""The Study box, on a player's Stats tab and on a tournament's page: add it to one of one's AIs' curricula."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.errors import Refusal
from common.web import Form, Suggesting, number_in
from curriculum import lessons
from players import roster
from players.access import for_trainers
from players.models import Account, Player
from tournaments.models import Tournament


class StudyForm(Form):
    pupil = forms.CharField(widget=Suggesting("pupils"), error_messages={"required": "Choose one of your AIs."})

    def __init__(self, account: Account, source: Player | Tournament, data: object = None) -> None:
        super().__init__(data, initial={"pupil": account.last_pupil.name if account.last_pupil else ""})
        self.source = source
        self.fields["pupil"].label = f"Have an AI study {source}{'’s experience' * isinstance(source, Player)}"
        own = roster.bots().filter(type=Player.Type.AI)
        self.pupils = (own if account.is_admin else own.filter(owner=account)).values_list("name", flat=True)


@require_POST
@for_trainers
def study(request: HttpRequest, account: Account) -> HttpResponse:
    source: Player | Tournament
    if "player" in request.POST:
        source = get_object_or_404(Player, pk=number_in(request.POST["player"]))
    else:
        source = get_object_or_404(Tournament, pk=number_in(request.POST.get("tournament", "")))
    form = StudyForm(account, source, request.POST)
    if form.is_valid():
        with form.blaming("pupil"):
            ai = roster.ai_named(form.cleaned_data["pupil"])
            if not account.owns(ai.owner_id):
                raise Refusal(f"{ai} is not yours, so you cannot choose what it studies.")
            added = (
                lessons.add(ai, players=[source], by=account)
                if isinstance(source, Player)
                else lessons.add(ai, [source])
            )
            Account.objects.filter(pk=account.pk).update(last_pupil=ai)
            if not added:
                messages.info(request, "That is pending already.")
            return redirect(reverse("curriculum", args=[ai.name]) + (f"?added={added[0].pk}" if added else ""))
    return render(request, "curriculum/study.html", {"study_form": form})
