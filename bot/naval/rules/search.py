"""A whole search or interception, from the facts and the dice (N14 to N19)."""

from collections.abc import Collection, Mapping
from typing import Literal

from bot.core.refusals import Illegal
from bot.core.text import listed
from bot.naval.rules.affected import affecting_roll
from bot.naval.rules.base import SETTING_NAMES, SIDES, Frozen, Setting, Settings, Side, Weather, enemy_of
from bot.naval.rules.facts import Facts
from bot.naval.rules.finding import CONVOYS, Part, Roll, parts_of, roll_for
from bot.naval.rules.sections import Section
from bot.naval.rules.surprise import Surprise, surprise_total

# Who finds. It is "unknown" while that depends on sections that nobody has given.
Outcome = Literal["axis", "allies", "both", "neither", "unknown"]


class Result(Frozen):
    axis: Roll
    allies: Roll
    weather: Weather = Weather.FINE
    choices: tuple[Part, ...] = ()  # the enemy parts that a sole finder may pick
    picked: tuple[Part, ...] = ()  # filled at once if there is only one choice
    surprise: Surprise | None = None  # None with no combat, before the pick, or with sections unknown
    affected_by: tuple[Setting, ...] = ()

    def of(self, side: Side) -> Roll:
        return self.axis if side == "axis" else self.allies

    @property
    def outcome(self) -> Outcome:
        if self.axis.found is None or self.allies.found is None:
            return "unknown"
        return self.sole_finder or ("both" if self.axis.found else "neither")

    @property
    def sole_finder(self) -> Side | None:
        return _sole_finder(self.axis, self.allies)

    @property
    def awaits_pick(self) -> bool:
        return bool(self.choices) and not self.picked

    def included(self, side: Side) -> tuple[Part, ...]:
        """Return what a side has in the combat, by its own roll or by the enemy's pick."""
        return self.of(side).included or (self.picked if self.sole_finder == enemy_of(side) else ())


class Interception(Frozen):
    side: Side
    roll: Roll
    weather: Weather = Weather.FINE
    affected_by: tuple[Setting, ...] = ()


def resolve(
    facts: Mapping[Side, Facts],
    weather: Weather,
    settings: Settings,
    dice: Mapping[Side, int],
    picked: Collection[Part] = (),
) -> Result:
    """Return a search's result. Call it again with the same dice once a sole finder has picked."""
    rolls: dict[Side, Roll] = {}
    affecting: set[Setting] = set()
    for side in SIDES:
        own, enemy = facts[side], facts[enemy_of(side)]
        rolls[side] = roll_for(own, enemy, weather, settings, dice[side])
        affecting |= affecting_roll(own, enemy, rolls[side], weather, settings)
    return compare(facts, rolls, weather, settings, picked, affecting)


def intercept(
    side: Side, own: Facts, mover: Facts, weather: Weather, settings: Settings, die: int
) -> Interception:
    roll = roll_for(own, mover, weather, settings, die, "interception")
    affecting = affecting_roll(own, mover, roll, weather, settings, "interception")
    return Interception(side=side, roll=roll, weather=weather, affected_by=_in_order(affecting))


def fight_through(
    interception: Interception,
    facts: Mapping[Side, Facts],
    section: Section,
    settings: Settings,
    die: int,
    picked: Collection[Part] = (),
) -> Result:
    """Return the first round: the interceptor's roll stands, and the mover rolls `die` with no flips."""
    side, weather = interception.side, interception.weather
    interceptor, mover = facts[side], facts[enemy_of(side)].entering(section)
    roll = roll_for(mover, interceptor, weather, settings, die)
    affecting = {*interception.affected_by, *affecting_roll(mover, interceptor, roll, weather, settings)}
    rolls = {side: interception.roll, enemy_of(side): roll}
    return compare({side: interceptor, enemy_of(side): mover}, rolls, weather, settings, picked, affecting)


def compare(
    facts: Mapping[Side, Facts],
    rolls: Mapping[Side, Roll],
    weather: Weather,
    settings: Settings,
    picked: Collection[Part] = (),
    affecting: Collection[Setting] = (),
) -> Result:
    """Return what two rolls come to: the sole finder's pick, and surprise."""
    axis, allies = rolls["axis"], rolls["allies"]
    affecting = set(affecting)
    choices: tuple[Part, ...] = ()
    if finder := _sole_finder(axis, allies):
        found = facts[enemy_of(finder)]
        choices = parts_of(found, settings)
        if choices and found.guards_convoys and found.has_others_in_zero:
            affecting.add("escort_rule")
    picked = _pick(choices, picked)
    surprise = None
    if all(roll.included if roll.found else picked for roll in rolls.values()):
        surprise = Surprise(
            axis=surprise_total(facts["axis"], axis, axis.included or picked, allies, settings),
            allies=surprise_total(facts["allies"], allies, allies.included or picked, axis, settings),
        )
        if any(rolls[enemy_of(side)].modifier and not facts[side].surprised for side in SIDES):
            affecting.add("surprise_from_modified")
    return Result(
        axis=axis,
        allies=allies,
        weather=weather,
        choices=choices,
        picked=picked,
        surprise=surprise,
        affected_by=_in_order(affecting),
    )


def part_name(part: Part) -> str:
    return "the convoys and their escorts" if part == CONVOYS else f"section {part}"


def _sole_finder(axis: Roll, allies: Roll) -> Side | None:
    if axis.found is None or allies.found is None or axis.found == allies.found:
        return None
    return "axis" if axis.found else "allies"


def _pick(choices: tuple[Part, ...], picked: Collection[Part]) -> tuple[Part, ...]:
    if wrong := [part for part in picked if part not in choices]:
        instead = f"Pick from {listed(map(part_name, choices))}." if choices else "There is nothing to pick."
        raise Illegal(f"You cannot pick {listed(map(part_name, wrong), 'or')}. {instead}")
    return choices if len(choices) == 1 else tuple(part for part in choices if part in picked)


def _in_order(affecting: Collection[Setting]) -> tuple[Setting, ...]:
    return tuple(setting for setting in SETTING_NAMES if setting in affecting)
