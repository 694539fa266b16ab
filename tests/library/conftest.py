import pytest

from tests.helpers import plan, run


@pytest.fixture
def exported(command, tmp_path):
    """Raises Ada on random matches of some games, and gives her export's path."""

    def raise_and_export(*studied, options=()):
        command("ai", "create", "Ada", *options)
        for game in studied:
            command("ai", "study", "Ada", "--tournament", run(plan(game, "Random", "Random", matches=60)).name)
        command("player", "Ada", "-e", tmp_path / "ada.zip")
        return tmp_path / "ada.zip"

    return raise_and_export
