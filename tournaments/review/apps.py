from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "tournaments.review"

    def ready(self) -> None:
        from common import jobs
        from tournaments.review.models import AUDITION, FEEDBACK, REVIEW

        about = jobs.About("review.Review", "game__name")
        jobs.KINDS[REVIEW] = jobs.Kind("tournaments.review.reviewing.step", about=about)
        jobs.KINDS[AUDITION] = jobs.Kind("tournaments.review.auditions.step")
        of_a_contest = jobs.About("tournaments.Entry", "contest__name", "contest__owner")
        jobs.KINDS[FEEDBACK] = jobs.Kind("tournaments.review.feedback.gathering.step", about=of_a_contest)
