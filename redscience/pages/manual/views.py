"""The manual's contents, its pages and the glossary."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.names import unknown
from common.web.glossary import terms
from redscience.pages.manual import rendering


@require_safe
def contents(request: HttpRequest) -> HttpResponse:
    return render(request, "manual/contents.html", {"contents": rendering.contents()})


@require_safe
def page(request: HttpRequest, name: str) -> HttpResponse:
    names = rendering.page_names()
    if name not in names:
        raise Http404(str(unknown("page of the manual", name, names)))
    return render(request, "manual/page.html", {"page": rendering.page(name)})


@require_safe
def glossary(request: HttpRequest) -> HttpResponse:
    return render(request, "manual/glossary.html", {"terms": terms().values()})
