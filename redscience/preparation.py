"""Making the database ready before any command: migrations, and the stock games, bots and plans."""

import hashlib
from contextlib import suppress
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from common.database import advisory, space
from common.errors import Refusal
from common.files.locks import locked
from common.models import Stamp
from common.names import MAX_NAME
from games import registry
from players.ai.algorithms import ALGORITHMS
from players.policies import catalogue

_ADVISORY_LOCK = 0x72656473


def prepare() -> None:
    """Migrate the database and add the stock, if need be. When there is nothing to do, this costs one query."""
    digest = _digest()
    if _is_prepared(digest):
        return
    # Other commands may start at the same moment.
    with advisory.held(_ADVISORY_LOCK) if connection.vendor == "postgresql" else locked("lock"):
        if not _is_prepared(digest):
            _refuse_newer_data()
            call_command("migrate", verbosity=0, skip_checks=True)
            space.make_shrinkable()
            with transaction.atomic():
                add_stock()
                Stamp.objects.update_or_create(pk=1, defaults={"digest": digest})


def add_stock() -> None:
    from curriculum.study.lessons import relearn_outdated
    from games.models import RuleSet, save_rule_set
    from players import directory
    from tournaments.models import Tournament
    from tournaments.running import planning

    for name, (family, record) in registry.stock_records().items():
        with suppress(Refusal):  # it is there already, perhaps under a name that an Admin gave it
            save_rule_set(RuleSet.free_name(name, "-", MAX_NAME), family, record)  # a user's game keeps its name
    directory.add_stock_bots()
    for game in planning.STOCK_GAMES:
        if not Tournament.find(planning.stock_name(game)):
            planning.create_stock(game)
    relearn_outdated()


def _digest() -> str:
    folders = [(app.label, Path(app.path) / "migrations") for app in apps.get_app_configs()]
    migrations = sorted((label, path.name) for label, folder in folders for path in folder.glob("[0-9]*.py"))
    stock = [*registry.stock_records(), *catalogue.stock()]
    features = [family.features_version for family in registry.FAMILIES.values()]
    learners = [learner.version for learner in ALGORITHMS.values()]
    return hashlib.sha256(repr((migrations, stock, features, learners)).encode()).hexdigest()


def _is_prepared(digest: str) -> bool:
    try:
        return Stamp.objects.filter(digest=digest).exists()
    except DatabaseError:
        return False


def _refuse_newer_data() -> None:
    from django.db.migrations.loader import MigrationLoader

    loader = MigrationLoader(connection)
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise Refusal("This data was last used by a newer redscience. Upgrade to open it.")
