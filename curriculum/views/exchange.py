"""Exporting and importing an AI from the browser."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from common.web import Form, download, telling
from players import directory
from players.accounts.access import for_trainers, shared_or_403
from players.models import Account


class ImportForm(Form):
    name = forms.CharField(help_text="The name that it will have here.")
    file = forms.FileField(allow_empty_file=True, help_text="A zip file made by Export, on this site or another.")

    def clean(self) -> None:
        with self.blaming("name"):
            if "name" in self.cleaned_data:
                directory.check_name_is_free(self.cleaned_data["name"])


@require_safe
@for_trainers
def export(request: HttpRequest, account: Account, name: str) -> HttpResponseBase:
    from curriculum.exchange import writing  # loads the engine, which most pages do without

    ai = shared_or_403(name, account)
    with telling(request):
        return download(f"{ai}.zip", "application/zip", [writing.export(ai)])
    return redirect("curriculum", ai.name)


@for_trainers
def import_ai(request: HttpRequest, account: Account) -> HttpResponse:
    from curriculum.exchange import reading

    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with form.blaming("file"):
            ai = reading.import_ai(form.cleaned_data["name"], form.cleaned_data["file"], account)
            messages.success(request, f"Imported {ai}. Its ratings start afresh here.")
            return redirect("curriculum", ai.name)
    return render(request, "curriculum/import.html", {"form": form})
