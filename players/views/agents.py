"""Uploading an agent, and its tab: its versions, and for its owner their code and logs."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from common import jobs
from common.jobs import heartbeats
from common.web import PAGE_SIZE, Form, download, named_or_404, number_in
from players import directory
from players.accounts.access import check_manages, for_trainers, may_manage
from players.agents import bundles, checking, versions
from players.models import Account, Player


class VersionForm(Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text="A Python file. If the agent has several files, a .zip or a .tar.gz of up to "
        f"{bundles.MAX_BYTES >> 20} MB. A program in another language is named run.",
    )

    def save(self, name: str, by: Account) -> None:
        file = self.cleaned_data["file"]
        with self.blaming("file"):
            self.version = checking.upload(name, versions.read_upload(file, by), file.name, by)


class AgentForm(VersionForm):
    name = forms.CharField()
    field_order = ["name"]

    def clean(self) -> None:
        with self.blaming("name"):
            if "name" in self.cleaned_data:
                directory.check_name_is_free(self.cleaned_data["name"])


@for_trainers
def new_agent(request: HttpRequest, account: Account) -> HttpResponse:
    form = AgentForm(request.POST, request.FILES) if request.method == "POST" else AgentForm()
    if form.is_valid():
        form.save(form.cleaned_data["name"], account)
    if form.is_valid():
        return redirect("agent", str(form.version.player))
    return render(request, "players/new_agent.html", {"form": form, "uploads": versions.uploads_are_on()})


def tab(request: HttpRequest, name: str) -> HttpResponseBase:
    return _upload(request, name) if request.method == "POST" else _page(request, _agent(name), VersionForm())


@for_trainers
def _upload(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    agent = _agent(name)
    form = VersionForm(request.POST, request.FILES)
    check_manages(request, agent.owner_id, agent)
    if form.is_valid():
        form.save(agent.name, account)
    if form.errors:
        return _page(request, agent, form)
    messages.success(request, f"{agent} is at version {form.version.number}. Matches under way keep theirs.")
    return redirect("agent", agent.name)


@require_safe
@for_trainers
def code(request: HttpRequest, account: Account, name: str, number: int) -> HttpResponseBase:
    check_manages(request, (agent := _agent(name)).owner_id, agent)
    version = get_object_or_404(agent.agent_versions, number=number)
    return download(f"{agent}-{number}.zip", "application/zip", [versions.files_of(version)])


def _agent(name: str) -> Player:
    if not (player := named_or_404(Player, name)).is_agent:
        raise Http404(f"{player} is not an agent.")
    return player


def _page(request: HttpRequest, agent: Player, form: VersionForm) -> HttpResponse:
    listed = list(agent.agent_versions.order_by("-number")[:PAGE_SIZE])
    manages = may_manage(request, agent.owner_id)
    shown = next((each for each in listed if each.number == number_in(request.GET.get("log", ""))), listed[0])
    context = {"player": agent, "form": form, "versions": listed, "shown": shown, "manages": manages}
    if manages:
        context["log"] = versions.log_of(shown)
        context["problem"] = checking.load_problem(shown)
        context["check"] = jobs.find(checking.work(shown))
        context["has_workers"] = bool(heartbeats.alive())
    if "polling" in request.GET:
        is_waiting = manages and jobs.is_going(checking.work(shown))
        return HttpResponse(status=204) if is_waiting else HttpResponseClientRefresh()
    return render(request, "players/agent.html", context)
