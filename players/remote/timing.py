"""The times that both ends of the protocol go by, in seconds. docs/remote.md states them."""

MOVE_TIME = 60.0  # a player's own, where nothing else sets one
LONGEST_WAIT = 20  # of a request for turns
SILENCE = 5.0  # a longer gap between a player's requests is time away, which is not on its clock
GRACE = 5.0  # added to its time, for the network
CONNECTED = LONGEST_WAIT + 10  # so long after its last request, it is shown as away
PATIENCE = 24 * 3600  # a turn that has had no answer for so long is forfeited
MOST_AT_ONCE = 256  # matches, in one tournament or other job
