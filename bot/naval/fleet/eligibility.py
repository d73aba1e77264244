"""Who may flip (N3, N9 to N12)."""

from collections.abc import Collection

from bot.core.refusals import Illegal
from bot.core.text import counted
from bot.naval.fleet.units import AIRCRAFT, CARRIERS, TRANSPORTS, Fleet, Unit
from bot.naval.rules import STORMS, Weather


def why_not(unit: Unit, weather: Weather, *, subs_held: bool = False, starting: bool = False) -> str | None:
    """Return why a unit cannot flip, to follow its name, or None if it can.

    `starting` asks about the one unit that starts a search, which may be a TRS or AMPH.
    """
    if unit.type == "CONV":
        return "is a convoy"
    if unit.face_down:
        return "has already flipped to search" if unit.flipped else "is face down"
    if unit.def_sb:
        return "is marked Def. SB"
    if unit.escort:
        return "is escorting a convoy"
    if unit.type in TRANSPORTS and not starting:
        return "is a TRS or AMPH, which can only start a search"
    if unit.type in AIRCRAFT:
        if unit.aboard:
            return "is aboard its carrier"
        if weather in STORMS:
            return f"cannot fly in a {weather}"
    if unit.type == "SUB" and subs_held:
        return "is held back with the other SUBs"
    return None


def eligible(fleet: Fleet, weather: Weather, *, subs_held: bool = False) -> list[Unit]:
    """Return the units whose flip adds to the count."""
    return [unit for unit in fleet if not why_not(unit, weather, subs_held=subs_held)]


def ineligible(fleet: Fleet, weather: Weather, *, subs_held: bool = False) -> dict[str, str]:
    """Return the name of every other unit, with its reason."""
    return {unit.name: why for unit in fleet if (why := why_not(unit, weather, subs_held=subs_held))}


def choose_flips(
    fleet: Fleet, flips: int, weather: Weather, subs_held: bool = False, prefer: Collection[str] = ()
) -> list[str]:
    """Return the units to flip for a player who gave only a number.

    Section 0 goes last, since it helps the enemy. Before that go the ships fit for a coastal mission.
    """
    able = eligible(fleet, weather, subs_held=subs_held)
    if flips > len(able):
        raise Illegal(f"Only {counted(len(able), 'unit')} of this fleet can flip, not {flips}. Flip fewer.")
    able.sort(
        key=lambda unit: (
            unit.name not in prefer,
            unit.section == 0,
            unit.type in CARRIERS or unit.type == "BB",
        )
    )
    return [unit.name for unit in able[:flips]]
