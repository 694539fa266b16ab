"""Plain explanations of the site's terms, which `{% term %}` and `{% explain %}` put within a tap's reach.

Each TOML file in this folder is one topic, with a table for each term:

    ["draw margin"]                   # the term, as the glossary shows it; pages may write it in any letter case
    says = "One to three sentences."  # for someone who has read nothing else
    manual = "ratings#ratings"        # optional: the page of docs/, and the heading, that says more
"""

import functools
import tomllib
from dataclasses import dataclass
from importlib import resources

from django.urls import reverse
from django.utils.text import slugify


@dataclass(frozen=True)
class Term:
    name: str
    says: str
    manual: str = ""

    @property
    def anchor(self) -> str:
        return slugify(self.name)


@functools.cache
def terms() -> dict[str, Term]:
    """Every term by its name in lower case, in alphabetical order."""
    found: dict[str, Term] = {}
    for file in resources.files(__name__).iterdir():
        if not file.name.endswith(".toml"):
            continue
        for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items():
            if name.lower() in found:
                raise ValueError(f"The glossary explains {name!r} twice.")
            found[name.lower()] = Term(name, **entry)
    return dict(sorted(found.items()))


def look_up(name: str) -> Term:
    return terms()[name.lower()]


def manual_address(part: str = "") -> str:
    """The address of a part of the manual, such as "learning#coaching", or of its contents."""
    page, mark, heading = part.partition("#")
    return reverse("manual-page", args=[page]) + mark + heading if page else reverse("manual")
