from tournaments.models.contests import Contest, ContestMatch, Entry, Final, Student
from tournaments.models.imports import ImportPiece, LeftOut, MadeGame
from tournaments.models.live import LiveMatch, LiveSeat, Threshold
from tournaments.models.plans import Batch, Entrant, Set, Tournament
from tournaments.models.record import Augmentation, Ending, Favoritism, Match, Seat, Standing, Tally
