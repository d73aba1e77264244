"""Named units: reading a list of them, who may flip, and the facts that they come to."""

from bot.naval.fleet.derive import facts_of
from bot.naval.fleet.eligibility import choose_flips, eligible, ineligible, why_not
from bot.naval.fleet.facing import (
    coastal_mission,
    end_impulse,
    flippable,
    mark_def_sb,
    new_turn,
    turn_down,
)
from bot.naval.fleet.reader import Note, Reading, read_fleet
from bot.naval.fleet.units import (
    MAX_CONVOY_POINTS,
    MAX_NAME,
    MAX_UNITS,
    TRANSPORTS,
    Fleet,
    Unit,
    UnitType,
    changed,
    free_name,
    with_convoys,
)
from bot.naval.fleet.writer import write_fleet

__all__ = [
    "MAX_CONVOY_POINTS",
    "MAX_NAME",
    "MAX_UNITS",
    "TRANSPORTS",
    "Fleet",
    "Note",
    "Reading",
    "Unit",
    "UnitType",
    "changed",
    "choose_flips",
    "coastal_mission",
    "eligible",
    "end_impulse",
    "facts_of",
    "flippable",
    "free_name",
    "ineligible",
    "mark_def_sb",
    "new_turn",
    "read_fleet",
    "turn_down",
    "why_not",
    "with_convoys",
    "write_fleet",
]
