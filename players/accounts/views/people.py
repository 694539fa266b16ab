"""The Admin's pages: roles, enrolling a class, managing one person, and whether strangers may sign up."""

import copy

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from common.errors import Refusal
from common.files.sheets import Sheet, sheet_text
from common.names import name_key
from common.web import Form, csv_download, number_in, page_of, telling, uploaded_text
from common.web.links import link_to_share
from players import accounts, directory
from players.accounts import enrolment
from players.accounts.access import for_admins
from players.accounts.views import new_secrets
from players.agents import versions
from players.models import Account


class RosterForm(Form):
    text = forms.CharField(
        label="Paste a roster",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5, "placeholder": "email, name, role"}),
        help_text="A class list: one person a row, or a file from Moodle, Canvas, Google Classroom or the like.",
    )
    file = forms.FileField(label="Or upload one, as CSV or .xlsx", required=False, allow_empty_file=True)
    role = forms.ChoiceField(
        label="Role for the class",
        required=False,
        choices=[(role.value, role.label) for role in (Account.Role.CREATOR, Account.Role.TRAINER)],
        help_text="Creators play and make games. Trainers also raise AIs and run tournaments.",
    )


class NameForm(Form):
    name = forms.CharField(label="Name")


@for_admins
def page(request: HttpRequest, admin: Account) -> HttpResponse:
    action = request.POST.get("do")
    form = RosterForm(request.POST, request.FILES) if action in ("enrol", "confirm") else RosterForm()
    if action == "change":
        form = RosterForm(initial=request.POST.dict())
    if form.is_valid():
        with form.blaming("file" if form.cleaned_data["file"] else "text"):
            return _enrol(request, admin, **form.cleaned_data, confirmed=action == "confirm")
    if action in ("open", "close"):
        accounts.set_sign_up(is_open=action == "open")
        return redirect("people")
    if action in ("allow-agents", "forbid-agents"):
        with telling(request):
            versions.switch_uploads(action == "allow-agents")
        return redirect("people")
    if action == "role":
        account = get_object_or_404(Account, pk=number_in(request.POST.get("account", "")))
        with telling(request):
            accounts.change_role(account, request.POST.get("role", ""), admin)
            messages.success(request, f"{account.player}'s role is now {request.POST['role']}.")
        return redirect(request.get_full_path())
    words = name_key(request.GET.get("q", ""))
    people = Account.objects.filter(Q(email__contains=words) | Q(player__key__contains=words))
    context = {
        "page": page_of(request, people.select_related("player").order_by("player__key")),
        "roles": Account.Role.choices,
        "form": form,
        "open": accounts.sign_up_is_open(),
        "agent_uploads": versions.uploads_are_on(),
        "enrolled": len(request.session.get("enrolled", ())),
    }
    return render(request, "players/people.html", context)


def _enrol(
    request: HttpRequest, admin: Account, text: str, file: UploadedFile | None, role: str, confirmed: bool
) -> HttpResponse:
    """Show a roster's preview, whose form carries the roster; or store one whose preview was confirmed."""
    if not file and not text.strip():
        raise Refusal("Paste a roster, or choose a file.")
    text = uploaded_text(file, sheet_text) if file else text
    preview = enrolment.preview(text, admin, role or Account.Role.CREATOR)
    if not confirmed:
        return render(request, "players/roster_preview.html", {"preview": preview, "text": text, "role": role})
    request.session["enrolled"] = [account.pk for account in enrolment.enrol(preview)]
    messages.success(request, f"Enrolled {len(preview.entries):,}. Sign-up is closed to everyone else.")
    return redirect("people")


@for_admins
def person(request: HttpRequest, admin: Account, pk: int) -> HttpResponse:
    account = get_object_or_404(Account.objects.select_related("player"), pk=pk)
    action = request.POST.get("do")
    form = NameForm(request.POST) if action == "rename" else NameForm(initial={"name": account.player.name})
    if form.is_valid():
        with form.blaming("name"):
            directory.rename(renamed := copy.copy(account.player), form.cleaned_data["name"])
            messages.success(request, f"Renamed {account.player} to {renamed}.")
            return redirect("person", pk)
    if action == "remove":
        with telling(request):
            accounts.remove(account, admin)
            messages.success(request, f"Removed {account.player}.")
            return redirect("people")
    if action == "link":
        return new_secrets.redirect_to_show(request, link_to_share(request, accounts.sign_in_path(account)))
    context = {"person": account, "form": form, "link": new_secrets.to_show(request)}
    return new_secrets.forget(request, render(request, "players/person.html", context))


@require_POST
@for_admins
@transaction.atomic
def links(request: HttpRequest, admin: Account) -> HttpResponseBase:
    """Fresh links for the roster that this Admin enrolled last. Those of an earlier download end."""
    enrolled = Account.objects.filter(pk__in=request.session.get("enrolled", ())).select_related("player")
    rows = [
        (each.email, each.player.name, each.role, link_to_share(request, accounts.sign_in_path(each)))
        for each in enrolled.order_by("pk")
    ]
    return csv_download("sign-in-links.csv", Sheet(("email", "name", "role", "link"), rows))
