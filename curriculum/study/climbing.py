"""Move one slider a notch at a time while that helps, and then the next."""

from collections.abc import Iterable, Mapping, Sequence

Sliders = dict[str, float]


def next_trial(
    notches: Mapping[str, Sequence[float]], start: Sliders, helped: Iterable[bool]
) -> tuple[Sliders, Sliders | None]:
    """The best sliders so far and those to try next, given whether each trial has helped. None ends the climb."""
    best = start
    results = iter(helped)
    for key, stops in notches.items():
        for direction in (1, -1):
            while best[key] * direction >= start[key] * direction and (
                beyond := [stop for stop in stops if stop * direction > best[key] * direction]
            ):
                trial = best | {key: min(beyond, key=lambda stop: stop * direction)}
                if (result := next(results, None)) is None:
                    return best, trial
                if not result:
                    break
                best = trial
    return best, None
