"""A trainer sets an AI an exam, and compares its fork with it."""

import pytest


@pytest.mark.slow
def test_an_exam_shows_mistakes_and_a_fork_is_compared_in_one_click(admin, site):
    site.home.run("ai", "create", "Ada")
    site.home.run("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500", "--seed", 1)
    site.home.run("ai", "fork", "Ada", "Baby", "--at", "created")
    admin.page.goto("/players/Baby/stats/")
    admin.press("Exam")
    admin.sees("Its mistakes")
    admin.audit("exam")
    admin.follow("Baby")
    admin.press("Compare with parent")
    admin.sees("Baby is weaker than Ada")
    admin.sees("only 72 distinct openings")
    admin.follow("Baby")
    admin.audit("measurements")

    admin.follow("Compare with…")
    admin.fill("Against", "Random")
    admin.is_refused("Margin, in Elo", "0", "Compare", "from 1 to 400 Elo")
    admin.audit("compare")
    admin.fill("Player", "MCTS-100")  # these are so close that it would go on for minutes
    admin.fill("Against", "MCTS-1000")
    admin.fill("Game", "FowlPlay")
    admin.fill("Margin, in Elo", "1")
    admin.press("Compare")
    admin.sees("The evidence")
    admin.press("Stop")
    admin.sees("It was stopped before the answer was clear")
    admin.audit("comparison")
