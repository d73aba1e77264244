"""A side's facts, from its units (N5, N8, N10, N12, N13)."""

from collections.abc import Collection

from bot.naval.fleet.eligibility import eligible
from bot.naval.fleet.facing import flippable
from bot.naval.fleet.units import CARRIERS, TRANSPORTS, Fleet, Unit
from bot.naval.rules import Facts, Section, Weather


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
    turning = flippable(fleet, flipping, weather, subs_held=subs_held, starting=starting)
    present = [unit for unit in fleet if not (subs_held and unit.type == "SUB")]
    # A plane aboard lends its range to the carrier, and is otherwise no unit of its own.
    afloat = [unit for unit in present if not unit.aboard and (unit.type != "CONV" or unit.convoys)]
    others_in_zero = [
        unit for unit in afloat if unit.section == 0 and not unit.escort and unit.type != "CONV"
    ]
    able = eligible(fleet, weather, subs_held=subs_held)
    return Facts(
        sections=tuple(
            _section(number, [unit for unit in present if unit.section == number])
            for number in sorted({unit.section for unit in afloat}, reverse=True)
        ),
        flips=sum(unit.type not in TRANSPORTS for unit in turning),
        earlier_flips=earlier_flips,
        convoys=sum(unit.convoys for unit in afloat),
        face_down=sum(unit.face_down for unit in others_in_zero),
        escorts=sum(unit.escort for unit in afloat),
        transport_turned=any(unit.type in TRANSPORTS for unit in turning),
        surprised=surprised,
        others_in_zero=bool(others_in_zero),
        turned_in_zero=sum(unit.section == 0 for unit in turning),
        eligible=len(able),
        eligible_outside_zero=sum(unit.section != 0 for unit in able),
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
