"""Players of every type, their analyses and their curves."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.web import named_or_404
from curriculum.evaluation.curves import SCORES, Curve
from curriculum.evaluation.summary import player_summary
from games.models import RuleSet
from players import analysing, models
from players.ai.context import FLAGS
from redscience.api.base import Paged, given, user
from redscience.api.policies import Analyses

MAX_MOVES = 5_000


def _optional() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True)


class PlayerFilter(serializers.Serializer):
    type = serializers.ChoiceField(models.Player.Type.values, required=False)


class ListedPlayer(serializers.Serializer):
    name = serializers.CharField()
    type = serializers.CharField()
    description = serializers.CharField(source="kind.label")
    owner = serializers.CharField(source="public_owner.player", allow_null=True)
    pending = serializers.IntegerField()
    archived = serializers.BooleanField()


class Stats(serializers.Serializer):
    game = serializers.CharField()
    augmentation = serializers.CharField()
    last_match = serializers.DateTimeField(allow_null=True)
    played, won, drawn, lost, rated = (serializers.IntegerField() for _ in range(5))
    self_play = serializers.IntegerField(help_text="Played in several seats at once, so neither won, drawn nor lost.")
    mu, sigma, rating, top_burst = (serializers.FloatField() for _ in range(4))
    seconds_a_move, accuracy, f1, long_game = (_optional() for _ in range(4))


class Tuning(serializers.Serializer):
    game = serializers.CharField(allow_null=True, help_text="Null for tuning to the curriculum.")
    moved = serializers.DictField(child=serializers.FloatField(), help_text="The new values; empty if nothing helped.")
    trials = serializers.IntegerField()


class Player(serializers.Serializer):
    name = serializers.CharField()
    type = serializers.CharField()
    algorithm = serializers.CharField(allow_null=True)
    offense, tactical, faith = (_optional() for _ in range(3))
    lookahead = serializers.IntegerField(allow_null=True)
    continuous, teachers = (serializers.CharField(allow_null=True) for _ in range(2))
    tuning = Tuning(many=True)
    parameters = serializers.DictField(child=serializers.FloatField())
    pending = serializers.IntegerField(help_text="Lessons not yet learned. An AI cannot play until this is 0.")
    lessons = serializers.IntegerField()
    moves_studied = serializers.IntegerField()
    stats = Stats(many=True)


class Me(serializers.Serializer):
    name = serializers.CharField(source="player")
    role = serializers.CharField()
    personas = serializers.ListField(source="humans", child=serializers.CharField(), help_text="Whom you can play as.")


class Question(serializers.Serializer):
    game = serializers.CharField()
    player = serializers.CharField()
    moves = serializers.ListField(child=serializers.CharField(), default=list, max_length=MAX_MOVES)
    subtle = serializers.BooleanField(default=False)
    rare = serializers.BooleanField(default=False)
    flag = serializers.CharField(default=FLAGS[0], help_text=f"For every opponent: {', '.join(FLAGS)}.")
    select = serializers.CharField(
        default=None, allow_null=True, help_text="The move for `sensitivity`; else the best."
    )
    threshold = serializers.FloatField(default=None, allow_null=True)


class Reason(serializers.Serializer):
    words = serializers.CharField()
    shift = serializers.FloatField(help_text="The move's score, less what it would be without what the words name.")


class JudgedMove(serializers.Serializer):
    move = serializers.CharField()
    score, t_score, s_score, faith_factor = (serializers.FloatField() for _ in range(4))
    probabilities = serializers.DictField(child=serializers.FloatField(), help_text="The chance of each label.")
    certain = serializers.ListField(child=serializers.CharField(), help_text="What the rules alone say of it.")
    reasons = Reason(many=True)
    line = serializers.ListField(child=serializers.CharField(), required=False, help_text="What a lookahead expects.")


class Shift(serializers.Serializer):
    property = serializers.CharField()
    shift = serializers.FloatField()


class Analysis(serializers.Serializer):
    moves = JudgedMove(many=True, help_text="Best first.")
    selected = serializers.CharField()
    sensitivity = Shift(many=True)
    note = serializers.CharField(allow_null=True)
    cut_short = serializers.BooleanField(help_text="Whether a search ran out of its budget of work.")
    highest_score = serializers.FloatField()
    automatic = serializers.BooleanField(allow_null=True, help_text="Whether the best move is above the threshold.")


class CurveChoice(serializers.Serializer):
    game = serializers.CharField()
    score = serializers.ChoiceField(list(SCORES))


class Point(serializers.Serializer):
    x = serializers.FloatField(help_text="Moves studied; for a rating, rated matches.")
    y = serializers.FloatField()
    low, high = _optional(), _optional()


class CurveLine(serializers.Serializer):
    name = serializers.CharField(source="label")
    points = Point(many=True)


class Curves(serializers.Serializer):
    series = CurveLine(many=True)


class Players(Paged):
    @extend_schema(summary="List the players", parameters=[PlayerFilter], responses=ListedPlayer(many=True))
    def get(self, request: Request) -> Response:
        rows = models.Player.shown().filter(**given(PlayerFilter, request.query_params))
        return self.paged(rows.select_related("owner__player").order_by("pk"), lambda each: ListedPlayer(each).data)


class OnePlayer(APIView):
    @extend_schema(summary="A player's settings and stats", responses=Player)
    def get(self, request: Request, name: str) -> Response:
        return Response(player_summary(named_or_404(models.Player, name)))


class PlayerCurves(APIView):
    @extend_schema(summary="One of a player's curves", parameters=[CurveChoice], responses=Curves)
    def get(self, request: Request, name: str) -> Response:
        player = named_or_404(models.Player, name)
        wanted = given(CurveChoice, request.query_params)
        curve = Curve(player, RuleSet.named(wanted["game"]), wanted["score"])
        return Response(Curves({"series": curve.series(0)}).data)


class Myself(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Whose token this is", responses=Me)
    def get(self, request: Request) -> Response:
        return Response(Me(user(request)).data)


class Analyse(APIView):
    permission_classes = [AllowAny]
    throttle_classes = [Analyses]

    @extend_schema(summary="A bot's score for each legal move", request=Question, responses=Analysis)
    def post(self, request: Request) -> Response:
        asked = given(Question, request.data)
        game = RuleSet.named(asked.pop("game"))
        player = models.Player.named(asked.pop("player"))
        return Response(analysing.analysis(game, player, **asked))
