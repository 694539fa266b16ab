"""How players choose moves: the policy interface, the searches, and the one runner. No Django."""
