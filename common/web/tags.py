"""Template tags and filters that every page may use."""

import functools
import html
import re
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from importlib import resources
from typing import Any

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince

from common import jobs, wording
from common.web import glossary

register = template.Library()
BLANK = "–"


@register.simple_tag
@functools.cache
def icon(name: str) -> SafeString:
    """An icon from Font Awesome Free. It is decoration: the words beside it carry the meaning."""
    svg = resources.files("fontawesomefree").joinpath(f"static/fontawesomefree/svgs/solid/{name}.svg").read_text()
    box, path = (re.findall(rf' {attribute}="([^"]+)"', svg)[0] for attribute in ("viewBox", "d"))
    return format_html('<svg class="icon" viewBox="{}" aria-hidden="true"><path d="{}"/></svg>', box, path)


@register.simple_tag
def term(name: str, words: str = "") -> SafeString:
    """A word that explains itself from the glossary: `{% term "Rating" %}`, or `{% term "impulse" "Impulses" %}`."""
    return format_html('<a class="term" {}>{}</a>', _explaining(name), words or name)


@register.simple_tag
def explain(name: str) -> SafeString:
    """A question mark that explains a term. It goes beside a label, a button or the heading of a sortable column."""
    mark = icon("circle-question")
    return format_html('<a class="term mark" aria-label="What this means: {}" {}>{}</a>', name, _explaining(name), mark)


def _explaining(name: str) -> SafeString:
    entry = glossary.look_up(name)
    return format_html(
        'href="{}#{}" aria-haspopup="dialog" data-name="{}" data-says="{}" data-manual="{}"',
        reverse("glossary"),
        entry.anchor,
        entry.name,
        entry.says,
        glossary.manual_address(entry.manual) if entry.manual else "",
    )


@register.simple_tag
def manual(part: str = "") -> str:
    """The address of a part of the manual: `{% manual "learning#coaching" %}`."""
    return glossary.manual_address(part)


@register.filter
def counted(count: int | None, noun: str) -> str:
    """`{{ played|counted:"match" }}` gives "1 match" or "1,000 matches"."""
    return wording.counted(count or 0, noun)


@register.simple_tag
def datalist(identity: str, names: Iterable[str]) -> SafeString:
    """Suggestions for a text box. A template loop takes many times as long over hundreds of names."""
    options = "".join(f'<option value="{html.escape(name)}"></option>' for name in names)
    return format_html('<datalist id="{}">{}</datalist>', identity, SafeString(options))


@register.filter
def figure(value: float | None, spec: str = ",") -> str:
    """A number in one of Python's formats, with a real minus sign; a dash if there is none."""
    return format(value, spec).replace("-", "−") if isinstance(value, int | float) else BLANK


@register.filter
def plain(value: float, digits: int = 3) -> str:
    """A setting without an exponent: 0.00003, not 3e-05."""
    return format(Decimal(f"{value:.{digits}g}"), "f")


@register.filter
def shown_state(tournament: Any) -> str:
    """A tournament's state in words. One that an Admin cancelled is stored as failed."""
    cancelled = tournament.state == "failed" and jobs.is_cancelled(tournament.work)
    return "cancelled" if cancelled else tournament.state


@register.filter
def interval(bounds: tuple[float, float]) -> str:
    return f"{bounds[0] * 100:.0f}–{bounds[1]:.0%}"


@register.filter
def duration(seconds: float | None) -> str:
    if not isinstance(seconds, int | float):
        return BLANK
    for unit, size in (("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.1f} {unit}"
    return f"{plain(seconds * 1e3, digits=2)} ms"


@register.filter
def ago(moment: datetime | None) -> str:
    if not moment:
        return BLANK
    recent = (timezone.now() - moment).total_seconds() < 60
    words = "just now" if recent else f"{timesince(moment, depth=1)} ago"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), f"{moment:%F %T} UTC", words)
