"""A pending item offers the matches that it would study."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from common.jobs import runner
from curriculum.study import lessons, matchups
from players import directory
from players.models import Player
from tests.helpers import plan, run
from tournaments.models import Match


@pytest.fixture
def pupil(command):
    cache.clear()
    command("ai", "create", "Ada")
    command("ai", "create", "Pupil")
    return Player.named("Pupil")


def offered(item, **choices):
    lessons.narrow(item, **choices)
    item.refresh_from_db()
    [offer] = matchups.matchups([item])[item.pk]
    return offer


def studied(item):
    lessons.study(item.ai)
    runner.finish(directory.study_work(item.ai))
    return sum(part.match_count for part in item.parts.all())


def test_a_match_that_an_ai_played_twice_over_and_studied_is_offered_once(pupil, command):
    command("ai", "train", "Ada", "3on5sq", "--matches", 50)
    [item] = lessons.add(pupil, players=[Player.named("Ada")])
    offer = offered(item, since=None)
    assert offer.matches == 50
    lessons.narrow(item, limits={offer.key: 25})
    assert studied(item) == 25


@pytest.mark.parametrize("source", ["tournaments", "players"])
def test_days_and_anomalies_narrow_the_count_and_a_limit_narrows_what_is_left(pupil, source, monkeypatch):
    cup, today = run(plan("Tic-Tac-Toe", "Ada", "Random", matches=600)), timezone.now()
    Match.objects.filter(number__lt=100).update(played=today - timedelta(days=3))
    [item] = lessons.add(pupil, **{source: [cup if source == "tournaments" else Player.named("Ada")]})
    assert offered(item, until=today.date() - timedelta(days=3)).matches == 100
    assert offered(item, until=None, since=today.date()).matches == 500
    offer = offered(item, only_anomalies=True)
    assert 10 < offer.matches < 400

    monkeypatch.setattr(matchups, "LABELLED", 300)
    cache.clear()
    rough = offered(item, only_anomalies=True)
    assert rough.words.endswith("about")
    assert rough.matches == pytest.approx(offer.matches, rel=0.2)

    lessons.narrow(item, limits={offer.key: offer.matches - 1})
    assert studied(item) == offer.matches - 1
