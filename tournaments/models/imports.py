"""A file of matches on its way into the record, and those of its matches that were left out."""

from django.db import models

from tournaments.models.plans import Tournament


class ImportPiece(models.Model):
    """Some records that are still to be imported."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pieces")
    game = models.BigIntegerField(null=True)  # the id of the one that the user named; it may be deleted meanwhile
    make_games = models.BooleanField(default=False)  # those that the site lacks
    count = models.PositiveIntegerField()
    records = models.JSONField()  # each one's line and text

    class Meta:
        ordering = ["pk"]


class LeftOut(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="left_out")
    line = models.PositiveIntegerField()
    reason = models.TextField()

    class Meta:
        ordering = ["pk"]


class MadeGame(models.Model):
    """A game that an import made, because the site lacked it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="made_games")
    name = models.TextField()  # the one that it was given then

    class Meta:
        ordering = ["pk"]
