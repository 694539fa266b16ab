from tournaments.models.live import LiveMatch, LiveSeat, Threshold
from tournaments.models.plans import Batch, Entrant, Set, Tournament
from tournaments.models.record import Augmentation, Ending, Favoritism, Match, Seat, Standing, Tally

__all__ = [
    "Augmentation",
    "Batch",
    "Ending",
    "Entrant",
    "Favoritism",
    "LiveMatch",
    "LiveSeat",
    "Match",
    "Seat",
    "Set",
    "Standing",
    "Tally",
    "Threshold",
    "Tournament",
]
