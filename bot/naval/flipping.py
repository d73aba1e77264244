"""Choosing what to flip: a number, or named units."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field as Limits

from bot.core.names import key, near
from bot.core.offers import Offer, Question
from bot.core.refusals import Illegal, Malformed
from bot.core.text import counted, listed, quoted
from bot.naval.attempt import Flip, Round
from bot.naval.fleet import MAX_UNITS, TRANSPORTS, Fleet, choose_flips, eligible, flippable, why_not
from bot.naval.rules import Side
from bot.naval.scene import Scene
from bot.naval.state import Zone
from bot.naval.stating import Count, Stating
from bot.naval.words import THE, THEIR
from bot.naval.zones import NavalCommand, ZoneCommand

_Text = Annotated[str, Limits(max_length=4000)]
Names = _Text | Annotated[list[_Text], Limits(max_length=MAX_UNITS)]


def split_names(typed: Names, fleet: Fleet) -> list[str]:
    if not isinstance(typed, str):
        return typed
    if any(key(unit.name) == key(typed) for unit in fleet):
        return [typed]
    return [name.strip() for name in re.split("[,;\n]", typed) if name.strip()]


def find_units(command: NavalCommand, typed: Names, fleet: Fleet, side: str | None = None) -> list[str]:
    """Return the fleet's own names for a command's `units`, asking about a near miss."""
    known, wanted = {key(unit.name): unit.name for unit in fleet}, split_names(typed, fleet)
    for place, name in enumerate(wanted):
        if key(name) not in known:
            guesses = near(name, known.values())
            if not guesses:
                raise Illegal(f"That fleet has no unit called {quoted(name)}. /zone show lists its units.")
            offers = (
                Offer(
                    f"unit{i}", guess, command.but(units=[*wanted[:place], guess, *wanted[place + 1 :]]), side
                )
                for i, guess in enumerate(guesses)
            )
            raise Question(f"There is no unit {quoted(name)}. Did you mean {listed(guesses, 'or')}?", *offers)
    return list(dict.fromkeys(known[key(name)] for name in wanted))


def starters(scene: Scene, side: Side) -> list[str]:
    """Return the TRS and AMPH that could start a search (N3), with section 0 last."""
    transports = (unit for unit in scene.of(side).fleet if unit.type in TRANSPORTS)
    able = [unit for unit in transports if not why_not(unit, scene.weather, starting=True)]
    return [unit.name for unit in sorted(able, key=lambda unit: unit.section == 0)]


def flip_of(scene: Scene, round_: Round, side: Side, count: int, prefer: Sequence[str] = ()) -> Flip:
    """Return that many flips, taking a named fleet's units from `prefer` first."""
    force = scene.of(side)
    if not force.fleet:
        if count and round_.facts(scene, side).eligible == 0:
            raise Illegal(f"No {THEIR[side]} units are on record there. Give their box, or flip 0.")
        return Flip(count=count)
    if not count:
        able = starters(scene, side) if round_.starts(side) else []
        return Flip(units=tuple(sorted(able, key=lambda name: name not in prefer)[:1]))
    held = bool(force.subs_held)
    return Flip(count=count, units=tuple(choose_flips(force.fleet, count, scene.weather, held, prefer)))


def cannot_start(zone: str, scene: Scene, side: Side) -> str | None:
    """Return why a side can neither search nor intercept there (N3)."""
    force = scene.of(side)
    if force.fleet:
        if eligible(force.fleet, scene.weather, subs_held=bool(force.subs_held)) or starters(scene, side):
            return None
        return (
            f"No {THEIR[side]} unit in {zone} can flip, and starting a search takes one. "
            "/zone show says why, and /fleet unit changes a unit."
        )
    if force.box == "":
        return f"The record shows nothing in {zone} for {THE[side]}. Give box if units have arrived."
    return None


class Flipping(Stating, ZoneCommand):
    flip: Count | None = None
    units: Names | None = None

    def gist(self) -> object:
        return key(self.zone), self.flip, self.units

    def chosen(self, zone: Zone, scene: Scene, round_: Round, side: Side) -> Flip | None:
        """Return the flip that was asked for, or None if the player has yet to choose."""
        force = scene.of(side)
        if round_.starts(side) and (why := cannot_start(zone.name, scene, side)):
            raise Illegal(why)
        if not self.units:
            return None if self.flip is None else flip_of(scene, round_, side, self.flip)
        if not force.fleet:
            raise Illegal(
                f"There is no named {THEIR[side]} fleet in {zone.name}. "
                "Give a number as flip, or list the units with /fleet set."
            )
        names = find_units(self, self.units, force.fleet, side)
        held, starts = bool(force.subs_held), round_.starts(side)
        units = flippable(force.fleet, names, scene.weather, subs_held=held, starting=starts)
        count = sum(unit.type not in TRANSPORTS for unit in units)
        if self.flip not in (None, count, len(units)):
            raise Malformed(
                f"You named {counted(len(units), 'unit')} but flip is {self.flip}. Give only one."
            )
        return Flip(count=count, units=tuple(names))
