from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "tournaments.review"

    def ready(self) -> None:
        from common import jobs
        from tournaments.review.models import AUDITION, REVIEW

        about = jobs.About("review.Review", "game__name")
        jobs.KINDS[REVIEW] = jobs.Kind("tournaments.review.reviewing.step", about=about)
        jobs.KINDS[AUDITION] = jobs.Kind("tournaments.review.auditions.step")
