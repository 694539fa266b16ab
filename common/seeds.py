"""Seeds: fresh ones, and ones derived from another so that a result can be repeated."""

import hashlib
import secrets

from common.errors import Refusal

MAX_SEED = 2**63 - 1


def chosen_seed(seed: int | None = None) -> int:
    """The seed that a user gave, checked; or a fresh one."""
    if seed is None:
        return secrets.randbits(48)
    if not 0 <= seed <= MAX_SEED:
        raise Refusal(f"A seed is a whole number from 0 to {MAX_SEED}, not {seed}.")
    return seed


def derive(seed: int, purpose: str, *numbers: int) -> int:
    """A seed that depends on these arguments alone, on any machine."""
    digest = hashlib.blake2b(repr((seed, purpose, *numbers)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1
