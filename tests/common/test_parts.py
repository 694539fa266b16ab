"""Pinned NamedTuples, and parts that compiled code calls through handles."""

import copy
import pickle
from abc import abstractmethod
from typing import NamedTuple

import numpy as np
import pytest

from common.compiled import Interface, Wholes, Wholes2D, entry, implement, pinned


class Weights(NamedTuple):
    table: Wholes2D
    scale: float


class Scales(NamedTuple):
    weights: Weights
    doubles: bool


class Weigher(Interface):
    @abstractmethod
    def weigh(self, places: Wholes) -> float: ...

    def tare(self) -> int:
        return 100


def weigh(scales, places):
    weight = scales.weights.table[places[0], places[1]] * scales.weights.scale
    return 2 * weight if scales.doubles else weight


implement(Weigher, Scales, weigh)


@entry
def gross(weigher: Weigher, places: Wholes):
    return weigher.weigh(places[1:]) + weigher.tare()


def test_a_part_reads_its_pinned_fields_and_has_its_interfaces_defaults():
    table = np.arange(6).reshape(2, 3)
    single, double = (Weigher.of(Scales(Weights(table, 0.5), doubles)) for doubles in (False, True))
    assert [gross(each, np.array([9, 1, 2])) for each in (single, double)] == [102.5, 105]
    table[1, 2] = 40
    assert gross(single, np.array([9, 1, 2])) == 120


@pytest.mark.parametrize("table", [np.zeros((2, 3)), np.arange(6), np.arange(6).reshape(2, 3).T])
def test_an_array_of_another_form_is_never_pinned(table):
    with pytest.raises(TypeError, match="table must be a contiguous"):
        pinned(Weights(table, 1.0))


def test_an_entry_takes_only_what_its_annotations_say():
    weigher = Weigher.of(Scales(Weights(np.zeros((1, 1), np.int64), 1.0), False))
    with pytest.raises(TypeError):
        gross(weigher, np.zeros(3))
    with pytest.raises(TypeError):
        gross(int(weigher), np.zeros(3, np.int64))


def test_a_copy_points_at_its_own_arrays_and_a_handle_cannot_be_copied():
    original = pinned(Scales(Weights(np.ones((1, 1), np.int64), 1.0), False))
    twin = Weigher.of(copy.deepcopy(original))
    original.weights.table[:] = 7
    assert gross(twin, np.zeros(3, np.int64)) == 101
    with pytest.raises(TypeError, match="this process alone"):
        pickle.dumps(twin)


def test_a_part_must_have_each_abstract_method_and_no_other():
    with pytest.raises(TypeError, match="needs a weigh"):
        Weigher.part_for(Weights)
    with pytest.raises(TypeError, match="has no method <lambda>"):
        implement(Weigher, Weights, weigh, lambda _: 0)
