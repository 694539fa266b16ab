"""Limit how many matches a visitor may begin."""

from common.errors import Refusal
from common.web import rate_limits
from tournaments.playground.visitors import Visitor

MINUTES = 10
FOR_A_USER, FOR_GUESTS_AT_AN_ADDRESS = 1_000, 2_000  # a class of 100 behind one router, each at a match in 30 s


def spend(visitor: Visitor, address: str) -> None:
    who, limit = (visitor.account.pk, FOR_A_USER) if visitor.account else (address, FOR_GUESTS_AT_AN_ADDRESS)
    if rate_limits.wait_for(f"matches:{who}", limit, 60 * MINUTES):
        whose = "You have" if visitor.account else "Guests at your address have"
        raise Refusal(f"{whose} begun {limit:,} matches in {MINUTES} minutes, which is the limit. Wait a little.")
