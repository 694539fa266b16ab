"""What the playground's many small forms have in common."""

import html
import math

from django import template
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def posts(context: template.Context, action: str) -> SafeString:
    """The attributes of a form for an action, with or without scripts."""
    address = html.escape(f"{context['address']}{action}/")
    return SafeString(f'method="post" action="{address}" hx-post="{address}"')


@register.simple_tag(takes_context=True)
def proof(context: template.Context) -> SafeString:
    """Hidden fields that show where a request comes from, and which step of the match it saw."""
    fields = '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="step" value="{}">'
    return SafeString(fields.format(context["csrf_token"], context["live"].step))  # letters and digits


@register.filter
def minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))
