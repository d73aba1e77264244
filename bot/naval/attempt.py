"""One roll in a zone: what was decided and thrown, and what that comes to in a scene."""

from typing import Literal

from pydantic import NonNegativeInt

from bot.core.dice import Die
from bot.core.records import Record
from bot.naval.fleet import turn_down
from bot.naval.rules import (
    SIDES,
    Facts,
    Interception,
    Part,
    Result,
    Settings,
    Side,
    enemy_of,
    fight_through,
    intercept,
    resolve,
)
from bot.naval.scene import Figure, Scene, sections_in


class Flip(Record):
    count: NonNegativeInt = 0  # the units that add to the count
    units: tuple[str, ...] = ()  # from a named fleet, with any TRS or AMPH that started the search


class Round(Record):
    """Where a roll stands in its combat."""

    kind: Literal["search", "interception"] = "search"
    first: Side  # who declares first
    number: int = 1
    earlier: dict[Side, int] = {}  # flips in earlier rounds (N18)
    through: str | None = None  # the section that the other side fights through from (N19)

    @property
    def second(self) -> Side:
        return enemy_of(self.first)

    def starts(self, side: Side) -> bool:
        """Return whether that side must turn a unit (N3)."""
        return side == self.first and self.number == 1

    def facts(self, scene: Scene, side: Side, flip: Flip | None = None) -> Facts:
        """Return a side's facts with that flip, or before it has chosen one."""
        force, starts = scene.of(side), self.starts(side)
        facts = force.facts(scene.weather, flip.units if flip else (), starting=starts)
        update: dict[str, object] = {"earlier_flips": self.earlier.get(side, 0)}
        if flip and not force.fleet:
            update |= {"flips": flip.count, "transport_turned": starts and not flip.count}
        if self.through and side == self.second:
            entered = facts.entering(sections_in(self.through)[0])
            update |= {"sections": entered.sections, "others_in_zero": entered.others_in_zero}
            update |= {} if force.fleet else {"eligible": None}
        return facts.model_copy(update=update)


class Working(Record):
    """The facts that a roll used, and its outcome."""

    facts: dict[Side, Facts]
    assumed: tuple[Figure, ...]
    interception: Interception | None = None
    result: Result | None = None  # None for an interception that nobody has fought through


class Attempt(Record):
    round: Round
    settings: Settings
    flips: dict[Side, Flip]
    dice: dict[Side, Die]
    picked: tuple[Part, ...] = ()

    def work(self, scene: Scene) -> Working:
        round_, weather, settings = self.round, scene.weather, self.settings
        facts = {side: round_.facts(scene, side, self.flips.get(side)) for side in SIDES}
        dice = {side: die.face for side, die in self.dice.items()}
        if round_.kind == "search":
            result = resolve(facts, weather, settings, dice, self.picked)
            return Working(facts=facts, assumed=scene.assumed(), result=result)
        first, mover = round_.first, round_.second
        caught = intercept(first, facts[first], facts[mover], weather, settings, dice[first])
        fought = None
        if round_.through and caught.roll.found is not False:
            [section] = sections_in(round_.through)
            fought = fight_through(caught, facts, section, settings, dice[mover], self.picked)
        convoys_count = fought or settings.interception_counts_enemy
        assumed = tuple(figure for figure in scene.assumed() if convoys_count or figure.fact != "convoys")
        return Working(facts=facts, assumed=assumed, interception=caught, result=fought)

    def aftermath(self, scene: Scene, working: Working) -> Scene:
        """Return the scene with the flipped units face down."""
        for side, flip in self.flips.items():
            force, exposed = scene.of(side), working.facts[side].exposed
            if flip.units:
                force = force.but(fleet=turn_down(force.fleet, flip.units))
            if exposed and not force.derives("face_down"):
                force = force.but(face_down=(force.face_down or 0) + exposed)
            if force is not scene.of(side):
                scene = scene.but(**{side: force})
        return scene

    def next_round(self) -> Round:
        last = self.round
        earlier = {side: last.earlier.get(side, 0) + flip.count for side, flip in self.flips.items()}
        return Round(first=last.first, number=last.number + 1, earlier=earlier, through=last.through)
