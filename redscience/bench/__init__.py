"""The benchmarks of `redscience bench`. Each is a module in a folder below, with a `measure` that yields figures."""

import pkgutil
from pathlib import Path

QUICK, SLOW, SITE = "quick", "slow", "site"


def modules(*folders: str) -> dict[str, str]:
    """The dotted path of each benchmark in these folders, by its name."""
    return {
        module.name.replace("_", "-"): f"{__name__}.{folder}.{module.name}"
        for folder in folders
        for module in pkgutil.iter_modules([str(Path(__file__).parent / folder)])
    }
