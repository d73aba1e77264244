"""The reconnaissance round, the turns, and the checks that a command comes at its time."""

from typing import ClassVar

from bot.cordon.rules import ATTACKER, DEFENDER, Side
from bot.cordon.state import Battle
from bot.core.commands import Command
from bot.core.events import GameEvent
from bot.core.offers import Offer, Question
from bot.core.play import Play
from bot.core.refusals import Broken, Illegal
from bot.core.seats import act_for, own_side
from bot.core.table import Table


class TurnBegan(GameEvent, tag="cordon.turn_began"):
    turn: int
    side: Side

    def apply(self, state: Battle) -> None:
        state.phase, state.turn, state.shooting = self.side, self.turn, False
        state.spotter = state.invited = None
        # Tries are kept through the defender's turn, in which a company commander still has no re-roll.
        if self.side == ATTACKER:
            state.tries = {}

    def audit(self, table: Table[Battle]) -> None:
        if table.state.phase not in ("recon", ATTACKER, DEFENDER) or self != next_turn(table.state):
            raise Broken("a turn begins out of order.")


def next_turn(state: Battle) -> TurnBegan:
    """C2: the attacker has the first turn."""
    if state.phase == ATTACKER:
        return TurnBegan(turn=state.turn, side=DEFENDER)
    return TurnBegan(turn=state.turn + 1, side=ATTACKER)


def check_roles(state: Battle) -> None:
    if state.phase in ("new", "roles"):
        raise Illegal(
            "Nobody is the attacker or the defender yet. /game status has the buttons to settle it."
        )


def check_locked(state: Battle) -> None:
    check_roles(state)
    if state.phase == "setup":
        raise Illegal(
            "The battle has not begun: the defender must first lock the sheet, by direct message or /sheet."
        )


def fight_for(play: Play[Battle], side: str) -> None:
    """Make the command that side's, in a battle that has begun."""
    check_roles(play.state)
    act_for(play, side)
    check_locked(play.state)


class InTurn(Command):
    """A command that may have to end the reconnaissance round, and asks before it does."""

    kind: ClassVar = "cordon"
    begin: bool = False

    def ask_to_begin(self, state: Battle, why: str, *others: Offer) -> None:
        if state.phase == "recon" and not self.begin:
            start = Offer("begin", "Start turn 1 and do it", self.but(begin=True), tone="go")
            raise Question(f"This is the reconnaissance round: {why}. Start turn 1?", start, *others)

    def begin_if_agreed(self, play: Play[Battle]) -> None:
        if play.state.phase == "recon" and self.begin:
            play.record(next_turn(play.state))


class Next(Command, tag="cordon.next"):
    kind: ClassVar = "cordon"

    def decide(self, play: Play[Battle]) -> None:
        state = play.state
        check_locked(state)
        side = own_side(play, likely=ATTACKER if state.phase == "recon" else state.phase)
        if state.phase not in ("recon", side):
            raise Illegal(
                f"It is the {state.phase}'s turn, and only they can end it. /game remind nudges them."
            )
        play.record(next_turn(state))
