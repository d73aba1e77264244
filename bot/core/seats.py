"""Who may act for which side, and how seats are taken and given up."""

from typing import Any

from bot.core.commands import Command
from bot.core.consent import require_consent
from bot.core.game import Game
from bot.core.happenings import Practising, Seated, Unseated
from bot.core.offers import Offer, Question
from bot.core.play import Play
from bot.core.records import Player
from bot.core.refusals import Illegal, Malformed
from bot.core.table import Table
from bot.core.text import listed

MAX_SEATS = 12


def check_may_act(game: Game[Any], table: Table[Any], player: int, side: str) -> None:
    """Refuse unless the player sits on that side, or may take it because it is empty."""
    own, name = table.sides_of(player), game.sides[side]
    if side in own:
        return
    if own:
        text = f"That is for {name}, and you play {game.sides[own[0]]}."
        if side not in table.ever_sat:
            raise Question(f"{text} Wait for an opponent, or practise alone.", PLAY_BOTH)
        raise Illegal(f"{text} /game status shows what you can do.")
    if table.seats[side]:
        raise Illegal(f"That is for {name}, and you are a spectator. /game join asks for a seat.")
    _check_guard(game, table, player, side)


def act_for(play: Play[Any], side: str) -> str:
    """Make the command that side's, seating a newcomer if the side is empty."""
    check_may_act(play.game, play.table, play.actor.id, side)
    if play.actor.id not in play.table.seats[side]:
        play.record(Seated(player=play.actor, side=side))
    play.side = side
    return side


def own_side(play: Play[Any], named: str | None = None, *, likely: str | None = None) -> str:
    """Return the side that the caller acts for, and ask only if nothing tells.

    `likely` is the side whose move it is: it decides for someone who plays both, or for a newcomer.
    """
    if side := named or play.side:
        return act_for(play, side)
    table = play.table
    possible = table.sides_of(play.actor.id) or [side for side, seated in table.seats.items() if not seated]
    if not possible:
        raise Illegal("You are a spectator in this game. /game join asks for a seat.")
    if likely in possible or len(possible) == 1:
        return act_for(play, likely if likely in possible else possible[0])
    raise Question("Which side is this for?", *_side_offers(play, play.command))


def seated_side(play: Play[Any]) -> str:
    """Return a side of the caller's, for commands that seat nobody and work for either."""
    sides = play.table.sides_of(play.actor.id)
    if not sides:
        raise Illegal("You are a spectator in this game. /game join asks for a seat.")
    play.side = play.side if play.side in sides else sides[0]
    return play.side


def seat(play: Play[Any], player: Player, side: str) -> None:
    """Seat a player whom the opening command names. Both sides for one player make it practice."""
    if player.bot:
        raise Illegal(f"{player.name} is a bot and cannot play. Name a person, or yourself to practise.")
    if play.table.sides_of(player.id):
        play.record(Practising())
    play.record(Seated(player=player, side=side))


def side_label(game: Game[Any], side: str) -> str:
    return game.sides[side].removeprefix("the ").capitalize()


def _side_offers(play: Play[Any], command: Command) -> list[Offer]:
    return [Offer(side, side_label(play.game, side), command, side, steady=True) for side in play.game.sides]


def _check_guard(game: Game[Any], table: Table[Any], player: int, side: str) -> None:
    if table.guarded is None:
        return
    holder = game.sides[table.guarded]
    if side != table.guarded:
        if player in table.trusted:
            raise Illegal(f"You have played {holder} and could see the sheet, so you cannot change sides.")
    elif player not in table.trusted and (player in table.barred or not table.seats[side]):
        raise Illegal(
            f"The sheet is locked, so that seat is only for {holder} and newcomers whom they let in."
        )


def _unseat(play: Play[Any], player: int, side: str, by: Player | None = None) -> None:
    table = play.table
    play.record(Unseated(player=Player(id=player, name=table.names[player]), side=side, by=by))
    # Anyone may take an empty side, and must not inherit its secrets.
    if not table.seats[side] and table.guarded != side:
        play.keep(side, None)


def _known(play: Play[Any], side: str) -> str:
    if side not in play.game.sides:
        raise Malformed(f"The sides in {play.game.title} are {listed(play.game.sides)}.")
    return side


class Join(Command, tag="join"):
    side: str | None = None

    def decide(self, play: Play[Any]) -> None:
        game, table, player = play.game, play.table, play.actor.id
        own = table.sides_of(player)
        empty = [side for side, seated in table.seats.items() if not seated]
        if self.side is None and (own or len(empty) != 1):
            offers = [Offer(s, f"Join {game.sides[s]}", Join(side=s)) for s in game.sides if s not in own]
            playing = f"You play {listed(game.sides[side] for side in own)}. " if own else ""
            raise Question(f"{playing}{'Which side?' if offers else 'There is no other side.'}", *offers)
        side = _known(play, self.side or empty[0])
        if side in own:
            raise Illegal(f"You already play {game.sides[side]}.")
        _check_guard(game, table, player, side)
        if len(table.seats[side]) >= MAX_SEATS:
            raise Illegal(f"A side has at most {MAX_SEATS} players. One of them must /game leave first.")
        verb = "change sides to" if own else "join"
        sheet = ", and so see the sheet" if table.guarded == side else ""
        require_consent(play, f"{verb} {game.sides[side]}{sheet}", of=side)
        for old in own:
            _unseat(play, player, old)
        play.record(Seated(player=play.actor, side=side))


class Leave(Command, tag="leave"):
    side: str | None = None

    def decide(self, play: Play[Any]) -> None:
        sides = play.table.sides_of(play.actor.id)
        if not sides or (self.side and _known(play, self.side) not in sides):
            raise Illegal("You have no such seat in this game, so there is nothing to leave.")
        for side in [self.side] if self.side else sides:
            _unseat(play, play.actor.id, side)


class Kick(Command, tag="kick"):
    player: Player

    def decide(self, play: Play[Any]) -> None:
        if not play.manager:
            raise Illegal("Only someone who can manage this server may kick. A player can /game leave.")
        sides = play.table.sides_of(self.player.id)
        if not sides:
            raise Illegal(f"{self.player.name} has no seat in this game.")
        for side in sides:
            _unseat(play, self.player.id, side, by=play.actor)


class PlayBoth(Command, tag="play_both"):
    def decide(self, play: Play[Any]) -> None:
        other = play.table.other(seated_side(play))
        if other in play.table.ever_sat:
            raise Illegal(f"Someone has already played {play.game.sides[other]} in this game.")
        seat(play, play.actor, other)


PLAY_BOTH = Offer("both", "Play both sides", PlayBoth(), steady=True)
