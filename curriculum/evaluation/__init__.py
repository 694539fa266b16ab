"""How good a player is: learning curves, Strength and proofs."""
