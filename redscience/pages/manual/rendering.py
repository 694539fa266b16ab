"""The Markdown of docs/, as HTML whose links stay on the site."""

import functools
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.conf import settings
from django.templatetags.static import static
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

from common.web.glossary import manual_address

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(anchors_plugin, max_level=4)
# A wide table scrolls by itself, and the keyboard can reach it to do so.
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table class="data">')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")


@dataclass(frozen=True)
class Heading:
    tag: str
    words: str
    anchor: str


@dataclass(frozen=True)
class ManualPage:
    headings: list[Heading]
    html: SafeString


def page_names() -> list[str]:
    return sorted(file.stem for file in settings.MANUAL.glob("*.md"))


@functools.cache
def page(name: str) -> ManualPage:
    return _rendered((settings.MANUAL / f"{name}.md").read_text(encoding="utf-8"))


@functools.cache
def contents() -> ManualPage:
    """The README's table of the manual's pages."""
    readme = (settings.MANUAL.parent / "README.md").read_text(encoding="utf-8")
    from_the_table_on = readme.partition("\n## Manual\n")[2]
    return _rendered(from_the_table_on.partition("\n## ")[0])


def _rendered(text: str) -> ManualPage:
    tokens = _MARKDOWN.parse(text)
    headings = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            words = "".join(part.content for part in tokens[place + 1].children or ())
            headings.append(Heading(token.tag, words, str(token.attrs["id"])))
        for part in token.children or ():
            _point_at_the_site(part)
    return ManualPage(headings, SafeString(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})))


def _point_at_the_site(token: Token) -> None:
    for attribute in token.attrs.keys() & {"href", "src"}:
        target = urlsplit(str(token.attrs[attribute]))
        if target.scheme or not target.path:
            continue
        file = PurePosixPath(target.path.removeprefix("docs/"))
        if file.suffix == ".md":
            token.attrs[attribute] = manual_address(f"{file.stem}#{target.fragment}".removesuffix("#"))
        else:
            token.attrs[attribute] = static(f"manual/{file}")
