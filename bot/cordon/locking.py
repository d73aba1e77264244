"""Locking the defender's sheet (C7): what each marker is goes in the vault, and the rest is public."""

from collections.abc import Sequence

from bot.cordon.measures import Point, Unit, point_of, shown_point
from bot.cordon.rules import DEFENDER
from bot.cordon.seals import commit, look_under, sheet_seal
from bot.cordon.sheet import Entry, Position, check
from bot.cordon.state import Battle, Marker
from bot.core.events import GameEvent
from bot.core.happenings import Guarded
from bot.core.play import Play
from bot.core.records import Record
from bot.core.refusals import Broken, Illegal
from bot.core.seats import act_for
from bot.core.table import Table
from bot.core.text import lines

_PROBLEMS_SHOWN = 10


class Sealed(Record):
    number: int
    concealed: bool
    at: Point | None
    commitment: str


class Locked(GameEvent, tag="cordon.locked"):
    """It opens the reconnaissance round."""

    markers: tuple[Sealed, ...]
    seal: str
    unit: Unit

    @property
    def final(self) -> str:
        return "a locked sheet cannot change (C7)."

    def apply(self, state: Battle) -> None:
        state.markers = {marker.number: Marker(**dict(marker)) for marker in self.markers}
        state.phase, state.seal = "recon", self.seal

    def audit(self, table: Table[Battle]) -> str:
        numbers = [marker.number for marker in self.markers]
        if table.state.phase != "setup":
            raise Broken("a sheet is locked when none was awaited.")
        if numbers != sorted(set(numbers)):
            raise Broken("the sheet's markers are repeated or out of order.")
        if self.seal != sheet_seal(table.id, ((m.number, m.commitment) for m in self.markers)):
            raise Broken("the markers' commitments do not match the sheet's seal.")
        return f"sheet seal {self.seal}"


def awaits_sheet(table: Table[Battle]) -> bool:
    return table.state.phase == "setup" and not table.ended


def agreed_fakes(table: Table[Battle]) -> int | None:
    return table.state.terms.fakes


def position_problems(table: Table[Battle], entries: Sequence[Entry]) -> list[str]:
    """C4, worded like the sheet reader's problems."""
    terms, problems = table.state.terms, []
    for entry in entries:
        if entry.position and (fault := terms.marker_fault(at := point_of(entry.position, terms.unit))):
            who = f"line {entry.line} puts its marker" if entry.line else f"marker {entry.number} is"
            problems.append(f"{who} at {shown_point(at, terms.unit)}, {fault}")
    return problems


def lock(play: Play[Battle], entries: Sequence[Entry]) -> None:
    table, terms = play.table, play.state.terms
    if play.state.phase in ("new", "roles"):
        raise Illegal("Nobody is the defender yet. Settle the roles first: /game status has the buttons.")
    act_for(play, DEFENDER)
    if not awaits_sheet(table):
        raise Illegal(
            "The sheet is already locked, and cannot change (C7). "
            "/game correct mends concealment or a position."
        )
    problems = check(entries, fakes=terms.fakes) + position_problems(table, entries)
    numbered = {entry.number: entry for entry in entries if entry.number is not None}
    if not problems and not numbered:
        problems = ["the markers have no numbers yet. Have Picket deal them."]
    if problems:
        raise Illegal(lines("That sheet cannot be locked:", *(f"• {p}" for p in problems[:_PROBLEMS_SHOWN])))
    # In number order, since the order in which the sheet was written could tell which are the fakes.
    markers = tuple(
        Sealed(
            number=number,
            concealed=entry.concealed,
            at=point_of(entry.position, terms.unit) if entry.position else None,
            commitment=commit(play, number, entry),
        )
        for number, entry in sorted(numbered.items())
    )
    seal = sheet_seal(table.id, ((marker.number, marker.commitment) for marker in markers))
    play.record(Locked(markers=markers, seal=seal, unit=terms.unit))
    play.record(Guarded(side=DEFENDER))


def may_see_sheet(play: Play[Battle]) -> bool:
    return play.actor.id in play.table.seats[DEFENDER] and bool(play.state.markers) and not play.table.ended


def locked_sheet(play: Play[Battle]) -> tuple[Entry, ...]:
    """Return the sheet in number order, with any corrected concealment and positions."""
    state = play.state
    if play.actor.id not in play.table.seats[DEFENDER]:
        raise Illegal("Only the defender can see the sheet. /game status shows what is public.")
    if not state.markers:
        raise Illegal("No sheet is locked yet. Send it to me by direct message, or with /sheet.")
    if play.table.ended and state.hidden():
        raise Illegal("That game ended with its sheet sealed, so the sheet was not kept.")
    entries = []
    for line, marker in enumerate(state.markers.values(), 1):
        under = look_under(play, marker.number)
        position = Position(x=marker.at[0], y=marker.at[1]) if marker.at else None
        entries.append(
            Entry(
                number=marker.number,
                kind=under.kind,
                name=under.name,
                concealed=marker.concealed,
                position=position,
                line=line,
            )
        )
    return tuple(entries)
