"""How an AI learns and scores moves. Nothing here imports Django."""
