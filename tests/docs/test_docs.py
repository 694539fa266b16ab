import re
from importlib import import_module

from tests.processes import ROOT

PACKAGES = ("redscience", "curriculum", "tournaments", "players", "games", "common")


def test_the_public_names_are_exactly_those_in_the_manual():
    _, _, reference = (ROOT / "docs/python.md").read_text().partition("## Public names")
    first_cells = re.findall(r"^\| (.*?) \|", reference, re.MULTILINE)
    listed = re.findall(r"`(\w+\.\w+)", " ".join(first_cells))
    assert sorted(listed) == sorted(
        f"{package}.{name}" for package in PACKAGES for name in import_module(package).__all__
    )


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]+)', page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
