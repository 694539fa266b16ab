"""All that plays games from files well. A match needs none of it, so a contest can keep it from its entries."""
