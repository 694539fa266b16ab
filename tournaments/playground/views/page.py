"""Build the context of the playground's page, for one visitor."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.urls import reverse

from games.interface import Game
from games.kernel import CHANCE
from games.outcomes import DRAW, OUTCOME_NAMES, WIN
from games.position import Position
from players.ai import context as contexts
from players.ai import labels
from players.policies.interface import Judgement, Viewpoint
from players.policies.reasons import Certainties, Reasons
from tournaments.models import Augmentation, Ending, LiveMatch, LiveSeat, Seat
from tournaments.playground import advice, automation, clock, levels, notices, offers, seating, trials
from tournaments.playground.advice import Advice, Trial
from tournaments.playground.levels import Level
from tournaments.playground.match import PlaygroundMatch, whole_move
from tournaments.playground.offers import Offer
from tournaments.playground.views import frames
from tournaments.playground.visitors import Visitor
from tournaments.record import story
from tournaments.record.story import Bookmark, Episode

OPTIONS_SHOWN = 4
_DEFEATS = {Ending.RESIGNED.value: "You resigned", Ending.TIME.value: "You lost on time"}
_UNRATING = "If all agree, the match becomes unrated."
Context = dict[str, Any]


def context(
    match: PlaygroundMatch, visitor: Visitor, trial_at: int | None, trial_pick: str | None, seen: int | None
) -> Context:
    """`seen` is how many moves the visitor's page shows; None if it is being opened."""
    live = match.live
    engine = match.game.engine
    own = match.seat_of(visitor)
    held = visitor.seats(match.seats)
    made = match.moves["move"].tolist()
    told = story.episodes(engine, made, match.moves["seat"].tolist())
    recorded = match.recorded()
    names = _names(match, held)
    since = _since(told, own)
    scores_wait = own is not None and match.chooser is own and match.scores_must_wait(own)
    page: Context = {
        "live": live,
        "game": match.game,
        "address": live.get_absolute_url(),
        "length": len(made),
        "own": own,
        "names": names,
        "away": match.awaited is not None and seating.is_away(match.awaited),
        "stranded": match.awaited is not None and seating.is_stranded(match.awaited),
        "shared_screen": len(held) > 1,
        "to_move": own is not None and match.chooser is own and not scores_wait,
        "mover": None if live.mover is None else names[live.mover],
        "thinking": scores_wait or (match.in_play and not match.chooser),
        "scores_wait": scores_wait,
        "absent": match.absentee is not None and match.absentee not in held,
        "start_unseen": match.in_play and not all(seat.saw_start for seat in held),
        "if_cancelled": after_cancelling(seating.rematched(live) if live.waiting or match.absentee else None),
        "notice": notices.words(live, own, names) if own else None,
        "listening": _listens(match, held),
        "left": max((live.deadline - clock.now()).total_seconds(), 0) if live.deadline else None,
        "rated": _is_rated(match),
        "chairs": _chairs(match, own, recorded, names),
        "impulses": contexts.impulse_names(own.context) if own and not live.waiting else None,
        "history": [str(each) for each in told if each.seat != CHANCE],
        "latest": [(names[seat], story.in_brief(run)) for seat, run in groupby(since, lambda each: each.seat)],
        "recent": made[since[0].start :] if since else [],
        "board_template": engine.board_template,
        "fault": match.fault,
        "trial": None,  # a template is slow to find that a name is missing
        "free_seat": next((seat for seat in match.seats if seat.is_free), None),
    }
    page |= _difficulty(match, own)
    page["news"] = _news(match, own, page["start_unseen"]) if own else ""
    if recorded:
        page |= _ending(match, held, recorded, names)
        if own and page["level"] and not own.adviser and recorded[own.seat].outcome == WIN:
            page["harder"] = page["level"].harder
    elif own and match.in_play:
        page |= _controls(match, visitor, own, names)
        tried = trials.here(match, own) if match.chooser is own else []
        if tried and trial_at is not None:
            return page | _trial(match, own, tried[-1], max(trial_at, 1), trial_pick, names)
        if page["to_move"]:
            page |= _turn(match, own, tried, page["threshold"])
    if seen is not None:
        page["frames"] = frames.between(engine, made, told, seen, names)
    elif own and match.in_play:
        page["frames"] = frames.on_arrival(engine, made, told, max(own.last_choice, 0), names)
    last = made[-1] if made else None
    return page | {"board": engine.board(match.position.state, last, page.get("offered", {}), page.get("pick", ""))}


def after_cancelling(rematched: LiveMatch | None) -> str:
    """The address of a page that tells the players that their match has been cancelled."""
    return rematched.get_absolute_url() if rematched else f"{reverse('play')}?cancelled"


def options(game: Game, judgements: Sequence[Judgement], selected: int | None) -> list[Context]:
    """The best few moves and the selected one, each with its score and its chance of winning."""
    return [
        {
            "text": game.move_text(each.move),
            "score": each.score,
            "win": labels.by_outcome(each.probabilities)["win"],
            "selected": each.move == selected,
        }
        for rank, each in enumerate(judgements)
        if rank < OPTIONS_SHOWN or each.move == selected
    ]


def explanation(seen: Viewpoint, judgements: Sequence[Judgement], move: int) -> list[Context]:
    """The reasons for a move and for the best other one, each with the line that a search expects."""
    reasons = Reasons(seen, judgements)
    text = seen.position.game.move_text
    by_move = {j.move: j for j in judgements}
    pairs = [(move, rival), (rival, move)] if (rival := reasons.rival_of(move)) is not None else [(move, None)]
    certainties = Certainties(seen.position)
    found = []
    for own, other in pairs:
        measured = reasons.of(own, other)
        certain = certainties.of(own)
        spaces = {each.words: each.spaces for each in measured}
        found.append(
            {
                "move": text(own),
                "certain": [{"words": words, "spaces": spaces.get(words)} for words in certain],
                "reasons": [each for each in measured if each.words not in certain],
                "line": [*map(text, by_move[own].line[1:])],
            }
        )
    return [each for each in found if each["certain"] or each["reasons"] or each["line"]]


def _names(match: PlaygroundMatch, held: list[LiveSeat]) -> list[str]:
    def name(seat: LiveSeat) -> str:
        if held == [seat]:
            return "You"
        unique = seat.player and [each.player for each in match.seats].count(seat.player) == 1
        return str(seat.player) if unique else f"{seat.player or 'Guest'} ({match.game.engine.seat_name(seat.seat)})"

    return [name(seat) for seat in match.seats]


def _difficulty(match: PlaygroundMatch, own: LiveSeat | None) -> Context:
    """The level of a person's opponents, if they all have the same one."""
    found = {seat.player and levels.level_of(seat.player, match.game) for seat in match.seats if seat is not own}
    return {"level": found.pop() if own and len(found) == 1 else None, "levels": list(Level)}


def _since(told: list[Episode], own: LiveSeat | None) -> list[Episode]:
    """What has happened since the viewer last chose, with that choice if chance answered it; or else the last turn."""
    moves = [each for each in told if each.seat != CHANCE]
    if own is None:
        return next(([*run][::-1] for _, run in groupby(reversed(moves), lambda each: each.seat)), [])
    chosen = own.last_choice
    return [each for each in moves if each.start > chosen or (each.start == chosen and each.events)] or moves[-1:]


def _listens(match: PlaygroundMatch, held: list[LiveSeat]) -> bool:
    """Whether someone at another screen can change the match."""
    others = any(seat.is_human and seat not in held for seat in match.seats)
    if not (others and match.live.match_id):
        return others
    return bool(held) and (match.live.rematch is None or match.live.rematch.waiting)


def _news(match: PlaygroundMatch, own: LiveSeat, start_unseen: bool) -> str:
    """What the tab's title says, to someone who may be looking at another."""
    live = match.live
    if live.match_id:
        return "Rematch?" if live.rematch and live.rematch.waiting else "The match is over"
    if match.chooser is own:
        return "Your move"
    if live.offer and own.seat not in live.offer["agreed"]:
        return "An offer for you"
    return "The match has begun" if start_unseen else ""


def _is_rated(match: PlaygroundMatch) -> bool:
    seated = [seat.player_id for seat in match.seats if not seat.is_free]
    return match.live.rated and None not in seated and len(set(seated)) == len(seated)


def _chairs(match: PlaygroundMatch, own: LiveSeat | None, recorded: list[Seat], names: list[str]) -> list[Context]:
    count = len(match.seats)
    flags = contexts.flags_of(own.context, count) if own and not match.live.waiting else []
    return [
        {
            "seat": seat,
            "who": names[seat.seat],
            "name": match.game.engine.seat_name(seat.seat),
            "flag": contexts.FLAGS[flags[(seat.seat - own.seat - 1) % count]]
            if own and flags and seat is not own
            else None,
            "level": seat.player and levels.level_of(seat.player, match.game),
            "moving": seat.seat == match.live.mover,
            "record": recorded[seat.seat] if recorded else None,
            "impulses": contexts.impulse_names(seat.context) if recorded else None,
            "note": seat.player.kind.note(match.game, seat.weights) if seat.player and match.in_play else None,
        }
        for seat in match.seats
    ]


def _controls(match: PlaygroundMatch, visitor: Visitor, own: LiveSeat, names: list[str]) -> Context:
    offer = match.live.offer
    return {
        "may": {kind.value: not offers.obstacle(match, visitor, own, kind) for kind in Offer},
        "offer": offer
        and {
            "kind": offer["kind"],
            "words": f"{names[offer['seat']]} {Offer(offer['kind']).label}.",
            "cost": _UNRATING if offer["kind"] != Offer.DRAW and _is_rated(match) else "",
            "agreed": own.seat in offer["agreed"],
            "own": own.seat == offer["seat"],
        },
        "threshold": automation.threshold(match, own),
        "ceiling": advice.saved_policy(own, match.game).highest_score if own.sees_scores else None,
        "adviser_kind": own.adviser and own.adviser.bot_kind,
        "advice_note": own.adviser.kind.note(match.game, own.weights) if own.adviser else None,
    }


def _selection(position: Position, pick: str | None, given: Advice | None) -> Context:
    """The moves on offer and the one selected: the person's pick, or else the adviser's proposal."""
    game = position.game
    proposal = game.move_text(given.proposal.move) if given else ""
    pick = pick or proposal
    selected = whole_move(position, pick)
    scores = {each.move: each.score for each in given.judgements} if given else {}
    shown: Context = {
        "offered": dict.fromkeys(position.legal.tolist()) | scores,
        "pick": pick if selected is None else game.move_text(selected),
        "selected": selected is not None,
        "proposal": proposal,
    }
    if given and given.has_opinion:
        shown["options"] = options(game, given.judgements, selected)
        if judged := given.on(selected):
            shifts = given.shifts(judged.move)
            shown |= {"judged": judged, "chances": labels.by_outcome(judged.probabilities), "shifts": shifts}
            shown["explained"] = explanation(given.viewpoint, given.judgements, judged.move)
            shown["marks"] = {each.place: each.shift for each in shifts}
    return shown


def _turn(match: PlaygroundMatch, own: LiveSeat, tried: list[Trial], threshold: float | None) -> Context:
    given = match.advice_for(own) if own.sees_scores else None
    shown = _selection(match.position, match.pick_of(own), given)
    shown["automatic"] = automation.is_due(match, own, threshold)
    shown["debating"] = own.augmentation == Augmentation.DEBATING
    if given and tried:
        shown["trials"] = _tried(match, own, tried)
    return shown


def _tried(match: PlaygroundMatch, own: LiveSeat, tried: list[Trial]) -> list[Context]:
    """How each trial ended, and its first move's score before and after the scratch copy learned."""
    before = {}
    if own.adviser and own.adviser.is_ai:
        saved = advice.imagined(own, match.position, advice.saved_policy(own, match.game), match.now)
        before = {each.move: each.score for each in saved.judgements()}
    scores = {} if match.scores_must_wait(own) else {each.move: each.score for each in match.advice_for(own).judgements}
    return [
        {
            "text": match.game.engine.move_text(trial.line[0]),
            "outcome": OUTCOME_NAMES[trial.outcomes[own.seat]] if trial.outcomes else None,
            "before": before.get(trial.line[0]),
            "score": scores.get(trial.line[0]),
        }
        for trial in tried
    ]


def _trial(match: PlaygroundMatch, own: LiveSeat, trial: Trial, at: int, pick: str | None, names: list[str]) -> Context:
    """The open trial, so many moves in. The move that follows is selected, and any other overrules it."""
    engine = match.game.engine
    place = Bookmark.near(story.episodes(engine, trial.line, story.movers(match.position, trial.line)), at)
    position = match.position.after(trial.line[: place.at])
    following = trial.line[place.at : place.at + 1]
    planned = "".join(map(engine.move_text, following))
    shown: Context = {}
    if position.mover is not None:
        given = trials.advice_at(match, own, position)
        shown = _selection(position, planned if pick is None else pick, given) | {"thinking": given is None}
    return shown | {
        "trial": _tried(match, own, [trial])[0],
        "place": place,
        "planned": planned,
        "mover": None if position.mover is None else names[position.mover],
        "recent": trial.line[place.back : place.at],
        "board": engine.board(
            position.state, trial.line[place.at - 1], shown.get("offered", {}), shown.get("pick", "")
        ),
    }


def _ending(match: PlaygroundMatch, held: list[LiveSeat], recorded: list[Seat], names: list[str]) -> Context:
    ending = recorded[0].match.ending
    result = recorded[held[0].seat] if len(held) == 1 else None
    winners = [name for name, seat in zip(names, recorded, strict=True) if seat.outcome == WIN]
    if recorded[0].outcome == DRAW:
        headline = "A draw"
    elif result:
        headline = "You won" if result.outcome == WIN else _DEFEATS.get(ending, "You lost")
    else:
        headline = f"{' and '.join(winners) or 'Nobody'} won"
    if ending != Ending.RULES and headline not in _DEFEATS.values():
        headline += f" {Ending(ending).label}"
    rule = match.game.engine.ending(match.position.state, match.moves["move"]) if match.position.over else None
    if reason := recorded[0].match.reason:
        rule = f"{names[min(recorded, key=lambda seat: seat.outcome).seat]} forfeited. {reason}"
    return {"headline": headline, "rule": rule, "result": result}
