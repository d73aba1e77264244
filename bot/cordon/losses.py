"""/cordon lost: destroyed platoons, which decide the victory points (C26)."""

from typing import ClassVar

from bot.cordon.fields import marker_field
from bot.cordon.rules import ATTACKER, DEFENDER, Side
from bot.cordon.state import Battle, MarkerNumber
from bot.cordon.teams import MAX_TEAMS, TeamName
from bot.cordon.turns import check_locked
from bot.core.commands import Command
from bot.core.consent import require_consent
from bot.core.events import GameEvent
from bot.core.names import find
from bot.core.offers import Field, Offer, Question
from bot.core.play import Play
from bot.core.refusals import Broken, Illegal, Malformed
from bot.core.seats import own_side, seated_side
from bot.core.table import Table
from bot.core.text import code


class Destroyed(GameEvent, tag="cordon.destroyed"):
    marker: int | None  # None for one of the attacker's platoons
    name: str
    lone_team: bool
    losses: int  # that side's platoons so far

    def apply(self, state: Battle) -> None:
        if self.marker is None:
            state.attacker_losses.append(self.name)
        else:
            state.markers[self.marker].destroyed = True

    def audit(self, table: Table[Battle]) -> None:
        if self != _destroyed(table.state, self.marker, self.name):
            raise Broken("a loss does not match its marker, or the losses before it.")


def _destroyed(state: Battle, number: int | None, name: str) -> Destroyed:
    if number is None:
        return Destroyed(marker=None, name=name, lone_team=False, losses=state.losses(ATTACKER) + 1)
    shown = state.standing(number).shown
    if shown is None:
        raise Illegal(
            f"Marker {number} is still hidden, so it cannot have been destroyed. Spot or reveal it first."
        )
    lone = shown.kind == "team"
    return Destroyed(
        marker=number, name=shown.name or "", lone_team=lone, losses=state.losses(DEFENDER) + (not lone)
    )


class Lose(Command, tag="cordon.lose"):
    kind: ClassVar = "cordon"
    marker: MarkerNumber | None = None
    platoon: TeamName | None = None
    side: Side | None = None
    another: bool = False

    def decide(self, play: Play[Battle]) -> None:
        state = play.state
        check_locked(state)
        owner = DEFENDER if self.marker else ATTACKER if self.platoon else self.side
        if (self.marker and self.platoon) or self.side not in (None, owner):
            raise Malformed(
                f"Give {code('marker')} for a defending platoon "
                f"or {code('platoon')} for an attacking one, not both."
            )
        if owner != ATTACKER and not self.marker:
            seated_side(play)
            raise Question(
                "Whose platoon was destroyed? The defender's must be on the table.", *loss_offers(state)
            )
        side = own_side(play, likely=owner)
        if self.platoon and not self.another and find(self.platoon, state.attacker_losses):
            raise Question(
                f"{self.platoon} is already recorded as lost. Is this another platoon of that name?",
                Offer("another", "Yes, another platoon", self.but(another=True)),
            )
        if owner == ATTACKER and state.losses(ATTACKER) >= MAX_TEAMS:
            raise Illegal(f"{MAX_TEAMS} losses are recorded, and more would not change the score (C26).")
        event = _destroyed(state, self.marker, self.platoon or "")
        if side != owner:
            what = state.markers[self.marker].title if self.marker else self.platoon or "an attacking platoon"
            # A topic of its own, or asking about a second platoon would replace the first request.
            require_consent(play, f"record {what} as destroyed", topic=f"loss of {what}")
        play.record(event)


def loss_offers(state: Battle) -> list[Offer]:
    name = Field("platoon", "The destroyed platoon's name", hint="It may be left empty")
    offers = [Offer("lost-attacker", "Attacker's loss…", Lose.partial(side=ATTACKER), form=(name,))]
    if deployed := state.deployed():
        which = marker_field(deployed, "The destroyed platoon's marker")
        offers.append(Offer("lost-defender", "Defender's loss…", Lose.partial(), form=(which,)))
    return offers
