"""Fowl Play on the site."""

import re

import pytest

from tests.tournaments.sitting import Sitter


@pytest.mark.parametrize(
    ("adviser", "form"),
    [
        ("Optimal", r"\d\d\.\d\d% to win"),
        ("Optimal-Easy", r"\d\d\.\d\d% to win"),
        ("MaxScore", r"roughly \d\d% to win"),
        ("Fowl-Tiny", r"roughly \d\d% to win"),
    ],
)
def test_a_guess_does_not_pass_for_an_exact_chance(cast, adviser, form):
    page = Sitter(cast["creator"]).begin(game="FowlPlay", opponent="MaxScore", adviser=adviser).look()
    chances = re.findall(r'class="fowl-chance">(.*?)<', page.text)
    assert len(chances) == 2
    assert all(re.fullmatch(form, each) for each in chances), chances
