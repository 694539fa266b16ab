"""The Fowl Play lab: making compact and softmax players, and showing how good they are."""
