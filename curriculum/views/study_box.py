"""The Study box, on a player's Stats tab and on a tournament's page: add it to one of one's AIs' curricula."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from common.errors import Refusal
from common.web import Form, Suggesting, number_in, telling
from curriculum.models import Lesson
from curriculum.study import lessons
from players import directory
from players.accounts.access import check_manages, for_trainers
from players.models import Account, Player
from tournaments.models import Tournament


class StudyForm(Form):
    pupil = forms.CharField(widget=Suggesting("pupils"), error_messages={"required": "Choose one of your AIs."})

    def __init__(self, account: Account, source: Player | Tournament, data: object = None) -> None:
        super().__init__(data, initial={"pupil": account.last_pupil.name if account.last_pupil else ""})
        self.account = account
        self.source = source
        self.fields["pupil"].label = f"Have an AI study {source}{'’s experience' if isinstance(source, Player) else ''}"
        own = directory.bots().filter(type=Player.Type.AI)
        self.pupils = (own if account.is_admin else own.filter(owner=account)).values_list("name", flat=True)

    def added(self) -> Lesson | None:
        """The item that pressing Study last added, for as long as it can be undone."""
        pending = Lesson.objects.filter(ai=self.account.last_pupil_id or 0, selected=False, coaching=None)
        return pending.filter(source=self.source.noun, **{self.source.noun: self.source}).select_related("ai").first()


@for_trainers
def study(request: HttpRequest, account: Account) -> HttpResponse:
    given = request.GET.dict() | request.POST.dict()
    if "player" not in given and "tournament" not in given:
        return redirect("tournaments")
    source: Player | Tournament
    if "player" in given:
        source = get_object_or_404(Player, pk=number_in(str(given["player"])))
    else:
        source = get_object_or_404(Tournament, pk=number_in(str(given["tournament"])))
    if "undo" in request.POST:
        _undo(request, number_in(request.POST["undo"]))
        return redirect("stats", source.name) if isinstance(source, Player) else redirect(source)
    form = StudyForm(account, source, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.blaming("pupil"):
            ai = directory.ai_named(form.cleaned_data["pupil"])
            if not account.owns(ai.owner_id):
                raise Refusal(f"{ai} is not yours, so you cannot choose what it studies.")
            added = (
                lessons.add(ai, players=[source], by=account)
                if isinstance(source, Player)
                else lessons.add(ai, [source], by=account)
            )
            Account.objects.filter(pk=account.pk).update(last_pupil=ai)
            if not added:
                messages.info(request, "That is pending already.")
            return redirect(reverse("curriculum", args=[ai.name]) + (f"?added={added[0].pk}" if added else ""))
    return render(request, "curriculum/study.html", {"study_form": form})


def _undo(request: HttpRequest, pk: int | None) -> None:
    for lesson in Lesson.objects.filter(pk=pk or 0).select_related("ai"):
        check_manages(request, lesson.ai.owner_id, lesson.ai)
        with telling(request):
            lessons.remove(lesson)
            messages.success(request, f"Undone: {lesson.ai} will not study {lesson.title}.")
