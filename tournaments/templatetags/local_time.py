"""Moments for pages that load `local_time.js`."""

from datetime import datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def local_time(moment: datetime) -> SafeString:
    """A moment in UTC, which the script turns into the viewer's own time zone."""
    words = f"{moment.day} {moment:%b %Y, %H:%M} UTC"
    return format_html('<time datetime="{}" data-local>{}</time>', moment.isoformat(timespec="seconds"), words)
