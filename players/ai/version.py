"""The learner's version, which stamps all weights."""

# Raise this whenever features or learning change. Older weights are then replaced by studying their lessons again.
LEARNER_VERSION = 1
