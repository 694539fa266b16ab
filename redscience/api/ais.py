"""AIs: their settings, curricula, coaching, forks, exports and imports."""

from typing import Any

from django.db import transaction
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common import jobs
from common.web import download
from curriculum.evaluation.summary import player_summary
from curriculum.storage import removal
from curriculum.study import coaching, lessons
from curriculum.study.progress import study_step
from games.models import RuleSet
from players import directory, models
from players.accounts.access import ai_or_404, own_ai, shared_or_403
from players.ai.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, all_sliders, checked_settings
from players.forms import OPTIONS
from redscience.api.base import Paged, Trainers, TrainersWrite, found, given, user
from redscience.api.players import Player
from tournaments.models import Tournament


class AiChanges(serializers.Serializer):
    name = serializers.CharField(required=False)
    algorithm = serializers.ChoiceField(list(ALGORITHMS), required=False)
    shared = serializers.BooleanField(required=False, help_text="Whether others may fork and export it.")
    archived = serializers.BooleanField(required=False)
    continuous = serializers.ChoiceField(models.Player.Continuous.values, required=False)
    teachers = serializers.ChoiceField(models.Player.Teachers.values, required=False)
    tune_curriculum = serializers.BooleanField(required=False)
    tune_game = serializers.CharField(required=False, allow_null=True, help_text="The name of a game.")

    def get_fields(self) -> dict[str, serializers.Field]:
        hints = {key: f"{slider.low:g} to {slider.high:g}. {slider.hint}" for key, slider in all_sliders().items()}
        return super().get_fields() | {
            key: serializers.FloatField(required=False, help_text=hints[key]) for key in hints
        }


class NewAi(AiChanges):
    name = serializers.CharField()


class Lesson(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    pending = serializers.BooleanField()
    revision = serializers.BooleanField()
    learned = serializers.DateTimeField(allow_null=True)
    tournament = serializers.IntegerField(source="tournament_id", allow_null=True)


class NewLessons(serializers.Serializer):
    tournaments, players, curricula = (
        serializers.ListField(
            child=serializers.CharField(), default=list, max_length=100, help_text=f"Names of {what}."
        )
        for what in ("tournaments", "players, for their whole experience", "AIs, for what they have studied")
    )
    seed = serializers.IntegerField(default=None, allow_null=True)


class AddedLessons(serializers.Serializer):
    added = Lesson(many=True)


class Training(serializers.Serializer):
    game = serializers.CharField()
    matches = serializers.IntegerField(default=coaching.SUGGESTED_MATCHES)
    seed = serializers.IntegerField(default=None, allow_null=True)


class Progress(serializers.Serializer):
    pending = serializers.IntegerField(help_text="0 once it is ready to play.")
    doing = serializers.CharField(allow_null=True, help_text="Null unless it is studying.")
    done, total = serializers.IntegerField(), serializers.IntegerField()
    failure = serializers.CharField(allow_null=True)


class Fork(serializers.Serializer):
    name = serializers.CharField()
    lessons = serializers.IntegerField(default=None, allow_null=True, help_text="How many to keep; by default, all.")
    lookahead = serializers.IntegerField(required=False, help_text="With this it studies at once, or need not at all.")


class Import(serializers.Serializer):
    name = serializers.CharField()
    file = serializers.FileField(allow_empty_file=True)


def _change(ai: models.Player, changes: dict[str, Any]) -> None:
    sliders = {key: changes[key] for key in all_sliders() if key in changes}
    algorithm = changes.get("algorithm", ai.algorithm)
    kept = {
        key: value
        for key, value in ai.sliders.items()
        if algorithm == ai.algorithm or key not in ai.settings.parameters
    }
    if (settings := checked_settings(algorithm, **kept | sliders)) != ai.settings:
        lessons.change_settings(ai, settings)
    options = {key: changes[key] for key in OPTIONS if key in changes}
    if options.get("tune_game") is not None:
        options["tune_game"] = RuleSet.named(options["tune_game"])
    lessons.change_options(ai, **options)
    directory.rename(ai, changes.get("name", ai.name))
    models.Player.objects.filter(pk=ai.pk).update(
        **{key: changes[key] for key in ("shared", "archived") if key in changes}
    )


def _progress(ai: models.Player, status: int = 200) -> Response:
    work = directory.study_work(ai)
    doing, done, total, _ = (study_step(ai) if jobs.is_going(work) else None) or (None, 0, 0, "")
    failure = jobs.failure(work) or None
    return Response({"pending": ai.pending, "doing": doing, "done": done, "total": total, "failure": failure}, status)


class Ais(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Create an AI", request=NewAi, responses={201: Player})
    @transaction.atomic
    def post(self, request: Request) -> Response:
        new = given(NewAi, request.data)
        ai = directory.create_ai(new["name"], checked_settings(new.get("algorithm", DEFAULT_ALGORITHM)), user(request))
        _change(ai, new)
        return Response(player_summary(ai), 201)


class OneAi(APIView):
    permission_classes = [TrainersWrite]

    @extend_schema(summary="An AI's settings and stats", responses=Player)
    def get(self, request: Request, name: str) -> Response:
        return Response(player_summary(ai_or_404(name)))

    @extend_schema(
        summary="Change an AI; its settings, only until it begins to learn", request=AiChanges, responses=Player
    )
    @transaction.atomic
    def patch(self, request: Request, name: str) -> Response:
        _change(ai := own_ai(request, name), given(AiChanges, request.data))
        return Response(player_summary(ai))

    @extend_schema(summary="Delete an AI that nothing depends on", responses={204: None, 202: None})
    def delete(self, request: Request, name: str) -> Response:
        return Response(status=204 if removal.delete_ai(own_ai(request, name)) else 202)


class Lessons(Paged):
    permission_classes = [TrainersWrite]

    @extend_schema(summary="Its curriculum, in order", responses=Lesson(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.paged(ai_or_404(name).lessons.all(), lambda lesson: Lesson(lesson).data)

    @extend_schema(summary="Add to its pending curriculum", request=NewLessons, responses={201: AddedLessons})
    def post(self, request: Request, name: str) -> Response:
        ai = own_ai(request, name)
        new = given(NewLessons, request.data)
        sources = [*map(Tournament.named, new["tournaments"])], [*map(models.Player.named, new["players"])]
        added = lessons.add(ai, *sources, [*map(directory.ai_named, new["curricula"])], new["seed"], user(request))
        return Response(AddedLessons({"added": added}).data, 201)


class OneLesson(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Remove a pending lesson", responses={204: None})
    def delete(self, request: Request, name: str, id: int) -> Response:
        lessons.remove(found(own_ai(request, name).lessons.filter(pk=id).first(), "lesson"))
        return Response(status=204)


class Study(APIView):
    permission_classes = [TrainersWrite]

    @extend_schema(summary="How far its study or coaching has got", responses=Progress)
    def get(self, request: Request, name: str) -> Response:
        return _progress(ai_or_404(name))

    @extend_schema(summary="Have the workers complete its curriculum", request=None, responses={202: Progress})
    def post(self, request: Request, name: str) -> Response:
        lessons.study(ai := own_ai(request, name))
        return _progress(ai, 202)


class Train(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Have the workers coach it", request=Training, responses={202: Progress})
    def post(self, request: Request, name: str) -> Response:
        ai = own_ai(request, name)
        asked = given(Training, request.data)
        coaching.begin(ai, RuleSet.named(asked["game"]), asked["matches"], asked["seed"])
        return _progress(ai, 202)


class Forks(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Fork it; the fork's lessons are pending", request=Fork, responses={201: Player})
    def post(self, request: Request, name: str) -> Response:
        parent = shared_or_403(name, user(request))
        asked = given(Fork, request.data)
        with transaction.atomic():
            fork = lessons.fork(parent, asked["name"], asked["lessons"], user(request))
            if "lookahead" in asked:
                _change(fork, {"lookahead": asked["lookahead"]})
                lessons.study(fork)
        return Response(player_summary(fork), 201)


class Export(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Export it", responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str) -> HttpResponseBase:
        from curriculum.exchange import writing  # loads the engine, which most requests do without

        ai = shared_or_403(name, user(request))
        return download(f"{ai}.zip", "application/zip", [writing.export(ai)])


class Imports(APIView):
    permission_classes = [Trainers]
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(summary="Import an AI", request=Import, responses={201: Player})
    def post(self, request: Request) -> Response:
        from curriculum.exchange import reading

        sent = given(Import, request.data)
        return Response(player_summary(reading.import_ai(sent["name"], sent["file"], user(request))), 201)
