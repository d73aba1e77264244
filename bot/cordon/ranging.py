"""How far a team is from a marker: as typed, from its position, or by asking."""

from collections.abc import Callable

from bot.cordon.measures import Point, Range, between, reach
from bot.cordon.rules import LONG_RANGE, NO_ROLL_RANGE
from bot.cordon.state import Battle, Marker, Team
from bot.core.commands import Command
from bot.core.offers import Field, Offer, Question
from bot.core.refusals import Malformed
from bot.core.text import code


def distance_to(
    state: Battle,
    marker: Marker,
    team: Team,
    typed_range: str | None,
    typed_origin: str | None,
    but: Callable[..., Command],
) -> tuple[Range, Point | None]:
    """Return the range, and the team's position if the range was worked out from that."""
    terms = state.terms
    given = terms.distance(typed_range) if typed_range else None
    origin = terms.origin(typed_origin) if typed_origin else None
    if origin and marker.at:
        true = between(origin, marker.at, terms.unit)
        if given and (given.close, given.far) != (true.close, true.far):
            raise Malformed(
                f"{code('from')} puts marker {marker.number} {true} away, but {code('range')} says {given}. "
                "Give one of them, or mend the marker's position with /game correct."
            )
        return true, origin
    if given:
        return given, None
    close, far = reach(NO_ROLL_RANGE, terms.unit), reach(LONG_RANGE, terms.unit)
    bands = [f"Within {close}", f"Within {far}", f"Over {far}"][team.kind == "aircraft" :]
    unplaced = f"Marker {marker.number} has no position to measure to. " if origin else ""
    raise Question(
        f"{unplaced}How far is the team from marker {marker.number}? Choose the first that fits.",
        *(Offer(f"band{place}", band, but(range=band)) for place, band in enumerate(bands)),
        Offer("exact", "Type the range…", but(), form=(Field("range", "Range", required=True),)),
    )
