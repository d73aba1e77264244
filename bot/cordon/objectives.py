"""/cordon objective (C2, C3). Objectives are optional: they are only checked and drawn."""

from typing import ClassVar

from bot.cordon.measures import Point, Unit, read_point, shown_point
from bot.cordon.rules import ATTACKER, DEFENDER
from bot.cordon.state import Battle
from bot.cordon.turns import check_roles
from bot.core.commands import Command
from bot.core.consent import require_consent
from bot.core.events import GameEvent
from bot.core.offers import Field, Note, Offer
from bot.core.play import Play
from bot.core.refusals import Illegal
from bot.core.seats import own_side


class ObjectivePlaced(GameEvent, tag="cordon.objective_placed"):
    side: str
    at: Point
    unit: Unit

    def apply(self, state: Battle) -> None:
        state.objectives[self.side] = self.at


class PlaceObjective(Command, tag="cordon.place_objective"):
    kind: ClassVar = "cordon"
    position: str | None = None

    def decide(self, play: Play[Battle]) -> Note | None:
        state, terms = play.state, play.state.terms
        check_roles(state)
        side = own_side(play, likely=next_to_place(state))
        other = state.objectives.get(play.table.other(side))
        if side == ATTACKER and not other and state.phase == "setup":
            raise Illegal("The defender places the first objective (C2). Place yours after theirs.")
        if self.position is None:
            return Note("Where is your objective?", (objective_offer(state, side),), form_first=True)
        at = read_point(self.position, terms.unit, "position")
        if fault := terms.objective_fault(at, other):
            raise Illegal(f"An objective {fault}")
        # Once the other side has built on it, it is no longer one side's business.
        if state.phase != "setup" or (side == DEFENDER and other):
            require_consent(play, f"put the {side}'s objective at {shown_point(at, terms.unit)}")
        play.record(ObjectivePlaced(side=side, at=at, unit=terms.unit))
        return None


def next_to_place(state: Battle) -> str | None:
    return next((side for side in (DEFENDER, ATTACKER) if side not in state.objectives), None)


def objective_offer(state: Battle, side: str) -> Offer:
    where = Field("position", "Position, as x,y", required=True, hint=state.terms.objective_area)
    return Offer("objective", "Place objective…", PlaceObjective.partial(), side, form=(where,))
