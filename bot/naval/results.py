"""The events that hold dice. Each records what it used and what came of it, and is audited on both."""

from bot.core.dice import Die
from bot.core.events import GameEvent, Throw
from bot.core.names import key
from bot.core.table import Table
from bot.naval.attempt import Attempt, Round, Working
from bot.naval.events import ZoneEvent, require
from bot.naval.following import followed
from bot.naval.rules import BASE, SIDES, Side, enemy_of
from bot.naval.scene import Figure, Scene
from bot.naval.state import Campaign, Latest, Zone, topic_of

RULES = 1


def purpose_at(port: str) -> str:
    return f"port {key(port)}"


class Worked(ZoneEvent):
    by: Side
    figures: tuple[Figure, ...] = ()
    attempt: Attempt
    working: Working
    rules: int = RULES

    def scene(self, zone: Zone) -> Scene:
        """Return the scene that the dice are worked in."""
        raise NotImplementedError

    def follows(self, zone: Zone, state: Campaign) -> bool:
        """Return whether the flips, dice and settings are those that the game had arrived at."""
        raise NotImplementedError

    def check(self, zone: Zone, state: Campaign) -> None:
        require(self.rules == RULES, "it was worked under rules that this version of Picket does not know.")
        require(
            self.follows(zone, state), f"the flips, dice or settings in {zone.name} are not those played."
        )
        true = self.attempt.work(self.scene(zone))
        counts = all(true.facts[side].flips == flip.count for side, flip in self.attempt.flips.items())
        same = (true.facts, true.assumed) == (self.working.facts, self.working.assumed)
        require(counts and same, f"the facts used in {zone.name} are not those on record.")
        require(true == self.working, f"the result in {zone.name} does not follow from its facts and dice.")

    def _thrown(self, *sides: Side) -> tuple[Throw, ...]:
        # One purpose for every roll in a zone, so that an undone search is not dodged by intercepting.
        return tuple(Throw(self.attempt.dice[s], topic_of(self.zone), s, BASE.die_faces) for s in sides)


class FirstWorked(Worked):
    """A new roll, which becomes the zone's latest."""

    def scene(self, zone: Zone) -> Scene:
        return zone.scene.stating(self.figures)

    def after(self, zone: Zone) -> Zone:
        zone = zone.stating(self.figures, self.by)
        return zone.but(
            scene=self.attempt.aftermath(zone.scene, self.working),
            said={subject: by for subject, by in zone.said.items() if subject == "weather"},
            declared=None,
            latest=Latest(before=zone.scene, attempt=self.attempt, working=self.working),
        )

    def apply(self, state: Campaign) -> None:
        super().apply(state)
        state.last_rolled = self.zone


class Searched(FirstWorked, tag="naval.searched"):
    ordered: bool = False  # a standing order gave the answer

    def after(self, zone: Zone) -> Zone:
        # Both sides have now rolled on these figures.
        return super().after(zone).but(overruled={})

    @property
    def throws(self) -> tuple[Throw, ...]:
        return self._thrown(*SIDES)

    def follows(self, zone: Zone, state: Campaign) -> bool:
        declared, attempt = zone.declared, self.attempt
        return (
            declared is not None
            and (attempt.round, attempt.flips[declared.round.first]) == (declared.round, declared.flip)
            and (attempt.settings, attempt.picked) == (state.settings, ())
            and self.scene(zone).convoys_settled
        )


class Intercepted(FirstWorked, tag="naval.intercepted"):
    @property
    def throws(self) -> tuple[Throw, ...]:
        return self._thrown(self.by)

    def follows(self, zone: Zone, state: Campaign) -> bool:
        attempt = self.attempt
        return (
            not zone.declared
            and (attempt.round, attempt.settings)
            == (Round(kind="interception", first=self.by), state.settings)
            and attempt.flips.keys() == attempt.dice.keys() == {self.by}
        )


class Reworked(Worked):
    """The latest roll, worked again with something more."""

    def scene(self, zone: Zone) -> Scene:
        assert zone.latest
        return zone.latest.before.stating(self.figures)

    def after(self, zone: Zone) -> Zone:
        assert zone.latest
        latest = zone.latest.but(before=self.scene(zone), attempt=self.attempt, working=self.working)
        return zone.but(scene=followed(zone.scene, zone.latest, latest), latest=latest.but(called=False))


class FoughtThrough(Reworked, tag="naval.fought_through"):
    @property
    def throws(self) -> tuple[Throw, ...]:
        return self._thrown(self.by)

    def follows(self, zone: Zone, state: Campaign) -> bool:
        if not (zone.latest and zone.latest.awaits_mover and self.attempt.round.through):
            return False
        old = zone.latest.attempt
        return self.by == old.round.second and self.attempt == old.but(
            round=old.round.but(through=self.attempt.round.through),
            dice=old.dice | {self.by: self.attempt.dice[self.by]},
        )


class Picked(Reworked, tag="naval.picked"):
    def follows(self, zone: Zone, state: Campaign) -> bool:
        latest = zone.latest
        waits = latest and latest.awaits_pick and not self.figures
        return bool(latest and waits and self.attempt.but(picked=()) == latest.attempt)


class Corrected(Reworked, tag="naval.corrected"):
    def after(self, zone: Zone) -> Zone:
        zone, result = super().after(zone), self.working.result
        # However late it comes, a correction that needs a pick must get one.
        if zone.latest and result and result.awaits_pick:
            return zone.but(latest=zone.latest.but(over=False))
        return zone

    def follows(self, zone: Zone, state: Campaign) -> bool:
        if not zone.latest:
            return False
        old = zone.latest.attempt
        same_sides = self.attempt.flips.keys() == old.flips.keys()
        return same_sides and self.attempt.but(flips=old.flips, picked=old.picked) == old


class PortAttacked(GameEvent, tag="naval.port_attacked"):
    """Two plain dice (N20)."""

    port: str
    side: Side
    dice: dict[Side, Die]

    @property
    def throws(self) -> tuple[Throw, ...]:
        return tuple(Throw(self.dice[side], purpose_at(self.port), side, BASE.die_faces) for side in SIDES)

    def apply(self, state: Campaign) -> None:
        """The players work out the rest."""

    def audit(self, table: Table[Campaign]) -> None:
        require(self.dice.keys() == {self.side, enemy_of(self.side)}, "a port attack lacks a side's die.")
