"""A side's facts, from its units (N5, N8, N10, N12, N13)."""

from collections.abc import Collection
from functools import lru_cache

from bot.naval.fleet.eligibility import why_not
from bot.naval.fleet.facing import flippable
from bot.naval.fleet.units import CARRIERS, TRANSPORTS, Fleet, Unit
from bot.naval.rules import Facts, Section, Weather

_AIR = CARRIERS | {"NAV", "CVP"}


def facts_of(
    fleet: Fleet,
    weather: Weather,
    flipping: Collection[str] = (),
    *,
    subs_held: bool = False,
    starting: bool = False,
    earlier_flips: int = 0,
    surprised: bool = False,
) -> Facts:
    """Return the facts of a fleet as it stands before `flipping` turn, or refuse one that cannot."""
    return _facts(_Same(fleet), weather, tuple(flipping), subs_held, starting, earlier_flips, surprised)


class _Same:
    """A cache key that is one very fleet, since hashing its units would cost as much as reading them."""

    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet

    def __hash__(self) -> int:
        return id(self.fleet)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.fleet is self.fleet


# A search asks about the same two fleets for its card, its checks and its roll.
@lru_cache(maxsize=64)
def _facts(
    same: _Same,
    weather: Weather,
    flipping: tuple[str, ...],
    subs_held: bool,
    starting: bool,
    earlier_flips: int,
    surprised: bool,
) -> Facts:
    fleet = same.fleet
    turning = flippable(fleet, flipping, weather, subs_held=subs_held, starting=starting)
    held: set[int] = set()
    placed = True
    air: dict[int, list[Unit]] = {}
    convoys = escorts = face_down = in_zero = able = able_outside = 0
    for unit in fleet:
        kind, section = unit.type, unit.section
        if kind == "SUB" and subs_held:
            continue
        placed = placed and unit.placed
        if kind in _AIR:
            air.setdefault(section, []).append(unit)
            # A plane aboard lends its range to the carrier, and is otherwise no unit of its own.
            if unit.aboard:
                continue
        if kind == "CONV":
            convoys += unit.convoys
            continue
        held.add(section)
        if unit.escort:
            escorts += 1
        elif section == 0:
            in_zero += 1
            face_down += unit.face_down
        if not why_not(unit, weather):
            able += 1
            able_outside += section != 0
    if convoys:
        held.add(0)
    sections = tuple(_section(number, air.get(number, [])) for number in sorted(held, reverse=True))
    return Facts(
        sections=sections if placed else None,
        flips=sum(unit.type not in TRANSPORTS for unit in turning),
        earlier_flips=earlier_flips,
        convoys=convoys,
        face_down=face_down,
        escorts=escorts,
        transport_turned=any(unit.type in TRANSPORTS for unit in turning),
        surprised=surprised,
        others_in_zero=bool(in_zero),
        turned_in_zero=sum(unit.section == 0 for unit in turning),
        eligible=able,
        eligible_outside_zero=able_outside,
    )


def _section(number: int, units: list[Unit]) -> Section:
    carriers = [unit for unit in units if unit.type in CARRIERS and not unit.damaged]
    planes = [unit for unit in units if unit.aboard] if carriers else []
    return Section(
        number=number,
        nav=any(unit.type == "NAV" for unit in units),
        cv=bool(carriers),
        plane_range=max((unit.plane_range for unit in carriers + planes), default=0),
    )
