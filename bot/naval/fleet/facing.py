"""What flips, coastal missions, impulses and turns do to units (N3, N10, N11)."""

from collections.abc import Collection

from bot.core.refusals import Illegal
from bot.core.text import quoted
from bot.naval.fleet.eligibility import why_not
from bot.naval.fleet.units import AIRCRAFT, CARRIERS, TRANSPORTS, Fleet, Unit, named
from bot.naval.rules import Weather


def flippable(
    fleet: Fleet, names: Collection[str], weather: Weather, *, subs_held: bool = False, starting: bool = False
) -> list[Unit]:
    """Return the named units, or refuse the first that cannot flip."""
    units = named(fleet, names)
    for unit in units:
        if why := why_not(unit, weather, subs_held=subs_held, starting=starting):
            raise Illegal(f"{quoted(unit.name)} {why}, so it cannot flip. Choose another unit.")
    if sum(unit.type in TRANSPORTS for unit in units) > 1:
        raise Illegal("One TRS or AMPH is enough to start a search, and more add nothing. Name only one.")
    return units


def turn_down(fleet: Fleet, names: Collection[str]) -> Fleet:
    """Return the fleet with these units flipped to search. A carrier's plane stays face up."""
    return _update(fleet, names, face_down=True, flipped=True)


def coastal_mission(fleet: Fleet, names: Collection[str]) -> Fleet:
    """Return the fleet after these ships' shore bombardment or naval ground strike."""
    _check_free_for_the_coast(fleet, names)
    return _to_section_zero(fleet, names)


def mark_def_sb(fleet: Fleet, names: Collection[str]) -> Fleet:
    """Return the fleet with these ships marked. They stay where they are until the enemy's impulse ends."""
    _check_free_for_the_coast(fleet, names)
    return _update(fleet, names, def_sb=True)


def end_impulse(fleet: Fleet) -> Fleet:
    """Return the fleet once its enemy's impulse has ended."""
    return _to_section_zero(fleet, {unit.name for unit in fleet if unit.def_sb})


def new_turn(fleet: Fleet) -> Fleet:
    """Return the fleet face up, with every section but 0 cleared. A new turn also ends the last impulse."""
    return tuple(
        unit.but(face_down=False, flipped=False, placed=unit.section == 0) for unit in end_impulse(fleet)
    )


def _check_free_for_the_coast(fleet: Fleet, names: Collection[str]) -> None:
    for unit in named(fleet, names):
        if unit.type in AIRCRAFT or unit.type == "CONV":
            raise Illegal(f"{quoted(unit.name)} is a {unit.type}. Only ships go on a coastal mission.")
        if unit.flipped:
            raise Illegal(
                f"{quoted(unit.name)} flipped to search, so it cannot go on a coastal mission this turn. "
                "Send another ship."
            )


def _to_section_zero(fleet: Fleet, names: Collection[str]) -> Fleet:
    moved = _update(fleet, names, section=0, placed=True, face_down=True, escort=False, def_sb=False)
    # A list does not say whose plane is whose, so planes follow the last carrier out of their section.
    left = _carrier_sections(fleet) - _carrier_sections(moved)
    planes = {unit.name for unit in moved if unit.aboard and unit.section in left}
    return _update(moved, planes, section=0, placed=True)


def _carrier_sections(fleet: Fleet) -> set[int]:
    return {unit.section for unit in fleet if unit.type in CARRIERS}


def _update(fleet: Fleet, names: Collection[str], **changes: object) -> Fleet:
    return tuple(unit.model_copy(update=changes) if unit.name in names else unit for unit in fleet)
