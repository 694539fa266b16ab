"""The game factory: design a rule set in a form, try it, and save it."""
