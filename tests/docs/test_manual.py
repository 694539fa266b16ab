"""The manual and the glossary on the site, and the links that lead into them."""

import re
import tomllib

from django.template import Context, Template
from django.urls import get_resolver

from common.web import glossary
from redscience.pages.manual import parts, rendering
from tests.pages import Page
from tests.processes import ROOT

TEMPLATES = "\n".join(file.read_text() for file in ROOT.glob("templates/**/*.html"))


def leads_somewhere(part):
    name, _, anchor = part.partition("#")
    if name not in rendering.page_names():
        return False
    return not anchor or anchor in [heading.anchor for heading in rendering.page(name).headings]


def test_every_link_into_the_manual_leads_to_a_heading():
    linked = {*parts.ROUTES, *re.findall(r"""{% manual ["']([^"']+)""", TEMPLATES)}
    linked |= {term.manual for term in glossary.terms().values() if term.manual}
    for name in rendering.page_names():
        html = rendering.page(name).html
        linked |= {page + anchor for page, anchor in re.findall(r'href="/manual/([^/]+)/([^"]*)"', html)}
        linked |= {name + anchor for anchor in re.findall(r'href="(#[^"]+)"', html)}
    assert [part for part in linked if not leads_somewhere(part)] == []
    assert set(parts.PARTS) <= set(get_resolver().reverse_dict)


def test_every_term_on_a_page_is_in_the_glossary():
    used = {name.lower() for name in re.findall(r"""{% (?:term|explain) ["']([^"']+)""", TEMPLATES)}
    assert used and used - set(glossary.terms()) == set()


def test_the_contents_list_every_page_and_its_files_are_served(db, client):
    listed = {link.partition("#")[0] for link in Page(client.get("/manual/")).links}
    assert listed >= {f"/manual/{name}/" for name in rendering.page_names()}
    html = "".join(client.get(f"/manual/{name}/").text for name in rendering.page_names())
    files = set(re.findall(r'"(/static/manual/[^"]+)"', html))
    assert {"/static/manual/bot.py", "/static/manual/pictures/curves.png"} <= files
    assert {client.get(file).status_code for file in files} == {200}
    assert client.get("/manual/nothing/").status_code == 404


def test_help_opens_the_part_about_the_page(db, client):
    assert "/manual/learning/#metrics-and-curves" in Page(client.get("/curves/")).links


def test_a_term_keeps_its_words_as_text_and_leads_to_the_glossary(db, client):
    html = Template('{% term "IMPULSE" words %}').render(Context({"words": "<b>"}))
    assert 'href="/manual/glossary/#impulse"' in html and html.endswith(">&lt;b&gt;</a>")
    assert '<dt id="impulse">' in client.get("/manual/glossary/").text


def test_the_image_is_given_all_that_the_wheel_is_built_from():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {"docs", "README.md"} <= set(build["force-include"])
    assert {f"!{name}" for name in build["force-include"]} <= set((ROOT / ".dockerignore").read_text().split())
