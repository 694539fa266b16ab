"""What an AI sees of a grid game's position, from the side of the player who has just moved. In order:

- whether the match is won, drawn or lost;
- measures that follow from the game's parts, thermometer-coded: each side's, and by how much either leads. Up to here,
  features mean the same on any board;
- patterns: what lies on each space, short run and small block, by stage of the game, shared among symmetric ones;
- a hash of the position, in a small game, and for a first move that can be swapped.

Values are multiples of 1/1024, so that a feature that is added and taken away again cancels exactly.
"""
