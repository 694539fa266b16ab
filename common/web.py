"""Small pieces that views share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django_htmx.http import HttpResponseClientRefresh

from common import sheets
from common.errors import Refusal
from common.models import Named
from common.names import name_key
from common.progress import Step

N = TypeVar("N", bound=Named)
PAGE_SIZE = 25


class NameConverter:
    """A name in an address. A name may hold a slash but never an asterisk, so one stands for the other."""

    regex = "[^/]+"

    def to_python(self, value: str) -> str:
        return value.replace("*", "/")

    def to_url(self, value: str) -> str:
        return str(value).replace("/", "*")


class Form(forms.Form):
    """A form whose errors come from the same functions that the command line calls."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    @contextmanager
    def blaming(self, field: str | None) -> Iterator[None]:
        """Show a refusal beside this field."""
        try:
            yield
        except Refusal as refusal:
            self.add_error(field, str(refusal))


@contextmanager
def telling(request: HttpRequest) -> Iterator[None]:
    """Show a refusal at the top of the next page."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))


def named_or_404(model: type[N], name: str) -> N:
    try:
        return model.named(name)
    except Refusal as refusal:
        raise Http404(str(refusal)) from None


def number_in(text: str) -> int | None:
    """A count or an id that a page sent back; None if it is neither."""
    return int(text) if text.isdecimal() and len(text) < 19 else None


def searched_page(request: HttpRequest, rows: QuerySet[N]) -> Page[N]:
    """The page that the address asks for, of the rows whose names hold its search words."""
    for word in name_key(request.GET.get("q", "")).split()[:8]:
        rows = rows.filter(key__contains=word)
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def progress_response(request: HttpRequest, step: Step | None) -> HttpResponse:
    """What a progress bar polls. When the work is over, the page reloads to show what came of it."""
    return render(request, "common/progress.html", {"step": step}) if step else HttpResponseClientRefresh()


def csv_response(filename: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> HttpResponse:
    response = HttpResponse(sheets.write_rows(header, rows), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response
