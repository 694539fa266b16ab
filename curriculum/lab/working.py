"""The job that does an experiment: a round in each slice, and then the player."""

from collections.abc import Mapping

from common.jobs import Lease, LeaseLost
from common.names import MAX_NAME
from curriculum.lab.models import Experiment
from games.fowl import bot_kinds
from games.fowl.bots.thinking import optimal_parameters
from games.fowl.compact.training import Training, strength, train_round
from games.fowl.rules import STANDARD
from players import directory
from players.models import Player


def step(lease: Lease) -> None:
    experiment = Experiment.objects.filter(pk=lease.subject).first()
    if experiment is None:  # it was stopped, and its job with it
        raise LeaseLost
    options: Mapping[str, object]
    if design := experiment.design:
        stored = map(bytes, (experiment.best, experiment.latest, experiment.carried))
        trained = train_round(design, Training(tuple(experiment.strengths), *stored))
        experiment.strengths, experiment.best, experiment.latest, experiment.carried = trained
        kind = bot_kinds.COMPACT
        options = design.compact(trained.best).options()
    else:
        experiment.strengths = [strength(optimal_parameters(STANDARD, experiment.temperature or 0.0))]
        kind = bot_kinds.SOFTMAX
        options = {"temperature": experiment.temperature}
    with lease.commit() as then:
        then.done = design is None or len(experiment.strengths) >= design.rounds
        if then.done:
            name = Player.free_name(experiment.name, "-", MAX_NAME)  # somebody may have taken it meanwhile
            experiment.player = directory.create_bot(name, kind, options, experiment.owner)
            experiment.strength, experiment.size = max(experiment.strengths), len(experiment.best) or None
            experiment.best = experiment.latest = experiment.carried = b""
        experiment.save()
