"""Starting and stopping experiments, for the page and the command alike."""

from typing import Any

from django.db import transaction

from common import jobs
from common.errors import Refusal
from common.names import checked_name, name_key, quoted
from common.progress import Step
from curriculum.lab.models import EXPERIMENT, Experiment
from games.fowl import bot_kinds
from games.fowl.compact_design import Compact, Design
from players import directory
from players.models import Account, Player
from players.policies import catalogue


def start_compact(name: str, design: Design, owner: Account | None = None) -> Experiment:
    return _start(
        name, owner, technique=design.technique, function=design.function, allowed=design.size, seed=design.seed
    )


def start_softmax(name: str, temperature: float, owner: Account | None = None) -> Experiment:
    return _start(name, owner, temperature=catalogue.checked_option(bot_kinds.TEMPERATURE, temperature))


def check_name(name: str) -> None:
    directory.check_name_is_free(name)
    if name_key(name) in map(name_key, Experiment.objects.filter(player=None).values_list("name", flat=True)):
        raise Refusal(
            f"The lab is already making a player named {quoted(name)}. Choose another name, or stop that one."
        )


@transaction.atomic
def _start(name: str, owner: Account | None, **fields: Any) -> Experiment:
    check_name(name)
    experiment = Experiment.objects.create(name=checked_name(name), owner=owner, **fields)
    jobs.request(experiment.work)
    return experiment


@transaction.atomic
def stop(experiment: Experiment) -> None:
    jobs.cancel(EXPERIMENT, [experiment.pk])
    if not Experiment.objects.filter(pk=experiment.pk, player=None).delete()[0]:
        raise Refusal(f"{experiment.name} has already finished.")


def progress(experiment: Experiment) -> Step:
    if design := experiment.design:
        return Step(f"Training {experiment.name}", len(experiment.strengths), design.rounds, "rounds")
    return Step(f"Measuring {experiment.name}")


def compact_of(player: Player) -> Compact:
    if player.algorithm != bot_kinds.COMPACT:
        raise Refusal(f"{player} is not a compact player, such as Fowl-Tiny or one that the lab has trained.")
    return Compact.read(player.sliders)
