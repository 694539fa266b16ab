"""The Admin's page: roles, enrolling a class, and whether strangers may sign up."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from common.errors import Refusal
from common.names import name_key
from common.sheets import Sheet
from common.web import PAGE_SIZE, Form, csv_download, number_in, telling, uploaded_text
from players import accounts, enrolment
from players.access import for_admins
from players.models import Account, Door


class RosterForm(Form):
    text = forms.CharField(
        label="Paste a roster",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5, "placeholder": "email, name, role"}),
        help_text="One person a row. Spaces in a name become hyphens, and a new person with no role is a Creator.",
    )
    file = forms.FileField(label="Or upload one, as CSV", required=False, allow_empty_file=True)


@for_admins
def page(request: HttpRequest, admin: Account) -> HttpResponse:
    action = request.POST.get("do")
    form = RosterForm(request.POST, request.FILES) if action == "enrol" else RosterForm()
    if form.is_valid():
        file, text = form.cleaned_data["file"], form.cleaned_data["text"]
        with form.blaming("file" if file else "text"):
            if not file and not text.strip():
                raise Refusal("Paste a roster, or choose a file.")
            enrolled = enrolment.enrol_roster(uploaded_text(file) if file else text, admin)
            request.session["enrolled"] = [account.pk for account in enrolled]
            messages.success(request, f"Enrolled {len(enrolled):,}. Download their sign-in links below.")
            return redirect("people")
    if action in ("open", "close"):
        Door.objects.update_or_create(pk=1, defaults={"open": action == "open"})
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
        "page": Paginator(people.select_related("player").order_by("player__key"), PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
        "roles": Account.Role.choices,
        "form": form,
        "open": accounts.sign_up_is_open(),
        "enrolled": len(request.session.get("enrolled", ())),
    }
    return render(request, "players/people.html", context)


@require_POST
@for_admins
def links(request: HttpRequest, admin: Account) -> HttpResponseBase:
    """Fresh links for the roster that this Admin enrolled last."""
    enrolled = Account.objects.filter(pk__in=request.session.get("enrolled", ())).select_related("player")
    rows = [
        (each.email, each.player.name, each.role, request.build_absolute_uri(accounts.sign_in_path(each)))
        for each in enrolled.order_by("pk")
    ]
    return csv_download("sign-in-links.csv", Sheet(("email", "name", "role", "link"), rows))
