"""What the packages above this one may hear of. Each is sent within the transaction that makes it so."""

from django.dispatch import Signal

match_ended = Signal()  # in the playground; with `live`, its `seats` and their `outcomes`
tournament_ended = Signal()  # finished or aborted; with `tournament` and its `players`
