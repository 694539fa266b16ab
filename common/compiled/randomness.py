"""Random numbers for kernels: SplitMix64 (Steele, Lea and Flood), whose whole state is one uint64 in an array."""

import numpy as np

from common.compiled.kernels import kernel


@kernel
def below(generator: np.ndarray, bound: int) -> int:
    """The next whole number from 0 up to, but not including, `bound`."""
    generator[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = generator[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)))
