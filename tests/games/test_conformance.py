import pytest

from games import registry
from tests.games.conformance import check_conformance


@pytest.mark.parametrize("name", registry.stock_records())
def test_every_stock_game_conforms(name):
    check_conformance(registry.stock_game(name))
