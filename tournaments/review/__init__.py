"""The review of a match: which move lost, and what would have been better."""
