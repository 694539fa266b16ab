"""The learner's version, which stamps all weights."""

# Raise this whenever features or learning change. Older weights are then replaced by studying their lessons again.
LEARNER_VERSION = 2
# These weights are sound, but under scikit-learn 1.10 they got the wrong sigmoids. Those are fitted again.
UNCHECKED_CALIBRATION = 1
