import pytest
from django.db.models import Q
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.prepared import prepared
from players.models import Player


def query(ids, name, other_ids):
    return Player.objects.filter(Q(pk__in=ids) | Q(name=name), type="bot").exclude(pk__in=other_ids).order_by("pk")


IDS, ROWS = st.sets(st.integers(0, 12), max_size=7), prepared(query)


@pytest.mark.django_db
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(IDS, st.sampled_from(["Random", "Perfect", "", "' OR 1=1 --", "%s"]), IDS)
def test_a_prepared_query_finds_what_the_plain_one_does(ids, name, other_ids):
    found = [(each.pk, each.created, each.sliders) for each in ROWS(ids, name, other_ids)]
    assert found == list(query(ids, name, other_ids).values_list("pk", "created", "sliders"))
