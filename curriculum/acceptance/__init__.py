"""The acceptance plan: raise and benchmark a set of AIs for real, and report on them."""
