"""What happens in a zone short of a roll."""

from typing import ClassVar, Literal

from bot.core.events import GameEvent
from bot.core.refusals import Broken
from bot.core.table import Table
from bot.naval.attempt import Flip, Round
from bot.naval.fleet import Fleet
from bot.naval.rules import Side
from bot.naval.scene import Figure, Force, Scene
from bot.naval.state import Campaign, Declaration, Zone, topic_of


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Broken(fault)


class ZoneEvent(GameEvent):
    zone: str

    @property
    def topics(self) -> tuple[str, ...]:
        return (topic_of(self.zone),)

    def after(self, zone: Zone) -> Zone:
        """Return the zone as this leaves it, which a command may look at before it records anything."""
        return zone

    def apply(self, state: Campaign) -> None:
        state.zones[topic_of(self.zone)] = self.after(state.zone(self.zone))

    def audit(self, table: Table[Campaign]) -> None:
        self.check(table.state.zone(self.zone), table.state)

    def check(self, zone: Zone, state: Campaign) -> None:
        """Raise Broken if it cannot happen in the zone as it stood."""


class ZoneNamed(ZoneEvent, tag="naval.zone_named"):
    """A zone that is not among the suggestions is used for the first time."""


class Stated(ZoneEvent, tag="naval.stated"):
    by: Side
    figures: tuple[Figure, ...]

    def after(self, zone: Zone) -> Zone:
        return zone.stating(self.figures, self.by)


class Declared(ZoneEvent, tag="naval.declared"):
    round: Round
    flip: Flip
    figures: tuple[Figure, ...] = ()

    def after(self, zone: Zone) -> Zone:
        if self.round.number > 1:
            zone = zone.but(scene=zone.scene.doubting_convoys())
        declared = Declaration(round=self.round, flip=self.flip)
        return zone.stating(self.figures, self.round.first).but(declared=declared)

    def check(self, zone: Zone, state: Campaign) -> None:
        require(not zone.declared, "a search is declared while another waits for its answer.")
        rounds = [Round(first=self.round.first)]
        if zone.latest and zone.latest.may_go_on:
            rounds.append(zone.latest.attempt.next_round())
        require(self.round in rounds, "the round declared does not follow from the combat before it.")


class OrderWaits(ZoneEvent, tag="naval.order_waits"):
    """A standing order answers, but the dice wait for a convoy figure."""

    answers: ClassVar[bool] = True
    side: Side

    def after(self, zone: Zone) -> Zone:
        return zone.but(declared=zone.declared and zone.declared.but(ordered=True))

    def check(self, zone: Zone, state: Campaign) -> None:
        require(zone.declared and zone.declared.round.second == self.side, "an order answers no search.")


class Withdrawn(ZoneEvent, tag="naval.withdrawn"):
    side: Side

    def after(self, zone: Zone) -> Zone:
        return zone.but(declared=None, latest=zone.latest and zone.latest.but(called=False))

    def check(self, zone: Zone, state: Campaign) -> None:
        own = zone.declared and zone.declared.round.first == self.side
        require(own and not zone.awaits_convoys, "that side has no unanswered search to withdraw.")


class RoundCalled(ZoneEvent, tag="naval.round_called"):
    """The side that declares second wants another round."""

    side: Side

    def after(self, zone: Zone) -> Zone:
        return zone.but(latest=zone.latest and zone.latest.but(called=True))


class Stopped(ZoneEvent, tag="naval.stopped"):
    side: Side

    def after(self, zone: Zone) -> Zone:
        return zone.but(latest=zone.latest and zone.latest.but(over=True))

    def check(self, zone: Zone, state: Campaign) -> None:
        require(zone.latest and zone.latest.awaits_mover, "a force stops although nobody intercepted it.")


class Cleared(ZoneEvent, tag="naval.cleared"):
    """The facts are forgotten. The latest roll is not, so it can still be corrected."""

    by: Side
    side: Side | None = None  # None for both, and the weather

    def after(self, zone: Zone) -> Zone:
        scene = zone.scene.but(**{self.side: Force()}, convoys_given=False) if self.side else Scene()
        latest = zone.latest and zone.latest.but(over=True, since="turn")
        lost = {subject: side for subject, side in zone.owned.items() if subject.startswith(self.side or "")}
        owned = {subject: side for subject, side in zone.owned.items() if subject not in lost}
        overruled = {subject: side for subject, side in (zone.overruled | lost).items() if side != self.by}
        return zone.but(scene=scene, said={}, owned=owned, overruled=overruled, latest=latest)

    def check(self, zone: Zone, state: Campaign) -> None:
        require(not zone.declared, "a zone is cleared while a search waits for its answer.")


class FleetChanged(ZoneEvent, tag="naval.fleet_changed"):
    side: Side
    by: Side
    how: Literal["listed", "changed", "gone", "left", "arrived", "mission"]
    units: Fleet  # the whole list, or those concerned as they now are

    def after(self, zone: Zone) -> Zone:
        force, concerned = zone.scene.of(self.side), {unit.name: unit for unit in self.units}
        if self.how == "listed":
            fleet = self.units
        elif self.how in ("gone", "left"):
            fleet = tuple(unit for unit in force.fleet if unit.name not in concerned)
        else:
            fleet = tuple(({unit.name: unit for unit in force.fleet} | concerned).values())
        counted = any(unit.type == "CONV" for unit in self.units)
        confirmed = force.confirmed or counted or self.how == "listed"
        scene = zone.scene.but(
            **{self.side: force.with_fleet(fleet).but(confirmed=confirmed)},
            convoys_given=zone.scene.convoys_given or counted,
        )
        said = {subject: by for subject, by in zone.said.items() if not subject.startswith(self.side)}
        owned, overruled = zone.owned, zone.overruled
        if self.by == self.side:
            owned = owned | {f"{self.side} convoys": self.side}
            overruled = {subject: side for subject, side in overruled.items() if side != self.by}
        elif not force.fleet:
            # Only a list that is already there needs its side's consent.
            overruled = overruled | {s: side for s, side in owned.items() if s.startswith(self.side)}
        return zone.but(scene=scene, said=said, owned=owned, overruled=overruled)
