from django.apps import AppConfig


class CurriculumConfig(AppConfig):
    name = "curriculum"

    def ready(self) -> None:
        from common import jobs
        from common.database import space
        from curriculum.deleting import DELETE_AI, DELETE_TOURNAMENT
        from curriculum.models import COMPARE, EXAM, FORK_STRONGER, STRENGTH, TUNE, VERIFY
        from curriculum.study import continuous
        from players.directory import STUDY
        from players.models import LEARN_FROM_PLAY
        from tournaments import signals

        jobs.KINDS[STUDY] = jobs.Kind("curriculum.study.studying.step", about=jobs.About("players.Player"))
        jobs.KINDS[LEARN_FROM_PLAY] = jobs.Kind("curriculum.study.teaching.step", about=jobs.About("players.Player"))
        signals.match_ended.connect(continuous.after_match)
        signals.tournament_ended.connect(continuous.after_tournament)
        tuned = jobs.About("curriculum.Tuning", "ai__name", "ai__owner")
        jobs.KINDS[TUNE] = jobs.Kind("curriculum.tuning.trials.step", about=tuned)
        jobs.KINDS[FORK_STRONGER] = jobs.Kind(
            "curriculum.study.ready_made.fork_stronger", about=jobs.About("players.Player")
        )
        verified = jobs.About("curriculum.Proof", "player__name", "player__owner")
        jobs.KINDS[VERIFY] = jobs.Kind("curriculum.evaluation.proofs.step", about=verified)
        measured = jobs.About("curriculum.Strength", "ai__name", "ai__owner")
        jobs.KINDS[STRENGTH] = jobs.Kind("curriculum.evaluation.strength.measure", priority=jobs.IDLE, about=measured)
        examined, compared = (
            jobs.About("curriculum.Exam", "player__name"),
            jobs.About("curriculum.Comparison", "a__name"),
        )
        jobs.KINDS[EXAM] = jobs.Kind("curriculum.evaluation.exams.step", about=examined)
        jobs.KINDS[COMPARE] = jobs.Kind("curriculum.evaluation.comparisons.step", about=compared)
        jobs.KINDS[DELETE_TOURNAMENT] = jobs.Kind(
            "curriculum.storage.removal.tournament_step", about=jobs.About("tournaments.Tournament")
        )
        jobs.KINDS[DELETE_AI] = jobs.Kind("curriculum.storage.removal.ai_step", about=jobs.About("players.Player"))
        jobs.KINDS[space.RECLAIM] = jobs.Kind("common.database.space.reclaim")
