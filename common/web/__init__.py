"""Small pieces that views share."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django_htmx.http import HttpResponseClientRefresh

from common.errors import Refusal
from common.files import decode
from common.files.sheets import Sheet
from common.models import Named
from common.names import name_key
from common.progress import Step

N = TypeVar("N", bound=Named)
PAGE_SIZE = 20
MAX_TEXT_BYTES = 2 << 20


class NameConverter:
    """A name in an address. A name may hold a slash but never an asterisk, so one stands for the other."""

    regex = "[^/]+"

    def to_python(self, value: str) -> str:
        return value.replace("*", "/")

    def to_url(self, value: str) -> str:
        return str(value).replace("/", "*")


class Suggesting(forms.TextInput):
    """A text box that suggests the names in the page's datalist with this id."""

    def __init__(self, datalist: str) -> None:
        super().__init__({"list": datalist, "autocomplete": "off"})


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


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def searched_page(request: HttpRequest, rows: QuerySet[N]) -> Page[N]:
    """The page that the address asks for, of the rows whose names hold its search words."""
    for word in name_key(request.GET.get("q", "")).split()[:8]:
        rows = rows.filter(key__contains=word)
    return page_of(request, rows)


def progress_response(request: HttpRequest, step: Step | None) -> HttpResponse:
    """Answer a progress bar's poll. When the work is over, the page reloads to show what came of it."""
    return render(request, "common/progress.html", {"step": step}) if step else HttpResponseClientRefresh()


def download(filename: str, content_type: str, pieces: Iterable[bytes]) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, re.sub(r"[/\\]", "-", filename)) or ""
    return StreamingHttpResponse(pieces, content_type=content_type, headers={"Content-Disposition": disposition})


def csv_download(filename: str, sheet: Sheet) -> StreamingHttpResponse:
    return download(filename, "text/csv; charset=utf-8", sheet.lines())


def uploaded_text(file: UploadedFile, read: Callable[[bytes], str] = decode) -> str:
    """An upload as text that is short enough for a page to send back in a form."""
    if (file.size or 0) <= MAX_TEXT_BYTES and len((text := read(file.read())).encode()) <= MAX_TEXT_BYTES:
        return text
    raise Refusal(f"The file is larger than {MAX_TEXT_BYTES >> 20} MB, or holds more text than that.")


def shelved(request: HttpRequest, rows: QuerySet[N]) -> dict[str, Any]:
    """List a page of the visitor's own rows, all rows or archived ones. It opens on their own, if they have any."""
    mine = Q(owner=request.user.pk, archived=False) if request.user.is_authenticated else Q(pk=0)
    shelves = {"mine": mine, "all": Q(archived=False), "archived": Q(archived=True)}
    shelf = request.GET.get("show", "")
    if shelf not in shelves:
        shelf = "mine" if rows.filter(mine).exists() else "all"
    names = [name for name in shelves if name != "mine" or request.user.is_authenticated]
    return {"page": searched_page(request, rows.filter(shelves[shelf])), "shelf": shelf, "shelves": names}
