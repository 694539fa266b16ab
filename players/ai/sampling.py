"""The calibrator's sample: a bounded, even draw from all the moves studied in a game."""

from collections.abc import Mapping

import numpy as np

from common.seeds import derive
from players.ai.examples import Examples, joined

SAMPLE = 4_000


def extended(sample: Examples | None, chunk: Examples, seen: int, seed: int) -> Examples:
    """Reservoir sampling: the n-th move studied takes a place with chance SAMPLE / n. `sample` may be overwritten."""
    room = max(SAMPLE - seen, 0)
    if room or sample is None:
        sample = joined([*([sample] if sample else []), chunk.taken(slice(room))])
    rest = chunk.taken(slice(room, None))
    generator = np.random.RandomState(derive(seed, "chunk", seen) >> 31)  # unlike Generator, its stream is frozen
    numbers = seen + room + 1 + np.arange(len(rest.moves))
    places = (generator.random_sample(len(numbers)) * numbers).astype(np.int64)
    for kept, new in zip(sample, rest.taken(places < SAMPLE), strict=True):
        kept[places[places < SAMPLE]] = new
    return sample


def save(sample: Examples) -> dict[str, np.ndarray]:
    return {f"sample_{field}": array for field, array in sample._asdict().items()}


def restore(arrays: Mapping[str, np.ndarray]) -> Examples:
    return Examples(*(arrays[f"sample_{field}"] for field in Examples._fields))
