"""Agents: programs that people wrote, and how they are stored and run.

A worker holds an `AgentProcess` for each. That starts a sandbox with a launcher in it, which loads the game's engine
and then forks the agent's own process, anew after each forfeit. Only that last process ever runs the agent's code.
"""
