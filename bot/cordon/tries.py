"""What spotting records: a try with its die (C9), and markers found with none (C12)."""

from bot.cordon.measures import Point, Range, Unit, between
from bot.cordon.rules import ATTACKER, DIE_FACES, PRINTED_SKILLS, VERSION, score_needed, spotting_total
from bot.cordon.seals import STANDS, audit_reveal
from bot.cordon.state import Attempt, Battle, Marker, Reveal, Team
from bot.cordon.teams import remember
from bot.core.events import GameEvent, Throw
from bot.core.names import key
from bot.core.refusals import Broken
from bot.core.table import Table


def needs(team: Team, skill: int, distance: Range, *, concealed: bool, recon: bool) -> int | None:
    """Return the score needed, or None if there is no roll, which is never so for an aircraft (C12)."""
    if distance.close and team.kind != "aircraft":
        return None
    return score_needed(spotting_total(skill, concealed=concealed, far=distance.far, recon=recon))


def worked(attempt: Attempt) -> Attempt:
    """Return the attempt with the outcome that its facts and its die give."""
    needed = needs(
        attempt.team, attempt.skill, attempt.range, concealed=attempt.concealed, recon=attempt.recon
    )
    return attempt.but(needed=needed, found=needed is None or attempt.die.face >= needed)


def close_to(state: Battle, origin: Point) -> list[int]:
    """C12: the hidden markers within 4" of a point."""
    return [m.number for m in state.hidden() if m.at and between(origin, m.at, state.terms.unit).close]


def audit_attempt(table: Table[Battle], marker: Marker, attempt: Attempt, reveal: Reveal | None) -> None:
    number, true = marker.number, worked(attempt)
    if attempt.skill not in PRINTED_SKILLS or attempt.concealed != marker.concealed:
        raise Broken(f"the try at marker {number} has an impossible skill, or the wrong concealment.")
    if attempt.origin and (
        not marker.at or attempt.range != between(attempt.origin, marker.at, table.state.terms.unit)
    ):
        raise Broken(f"the range to marker {number} does not follow from the positions.")
    if attempt.needed != true.needed:
        raise Broken(f"the score needed at marker {number} does not follow from the try's facts.")
    if attempt.found != true.found:
        raise Broken(f"the result at marker {number} does not follow from its die.")
    if (reveal and reveal.marker) != (number if attempt.found and not marker.shown else None):
        raise Broken(f"marker {number} must be revealed if the try succeeds, and only then.")


class Tried(GameEvent, tag="cordon.tried"):
    attempt: Attempt
    reveal: Reveal | None
    free: bool  # made in the reconnaissance round (C14)
    unit: Unit
    rules: int = VERSION

    @property
    def final(self) -> str | None:
        return STANDS if self.reveal else None

    @property
    def throws(self) -> tuple[Throw, ...]:
        return (Throw(self.attempt.die, f"marker {self.attempt.marker}", ATTACKER, DIE_FACES),)

    def apply(self, state: Battle) -> None:
        attempt, team = self.attempt, self.attempt.team
        state.markers[attempt.marker].latest = state.tries[key(team.name)] = attempt
        state.spotter = (team.name, attempt.origin) if attempt.origin and team.kind != "aircraft" else None
        state.invited = None
        remember(state, team)
        if self.reveal:
            state.show(self.reveal)

    def audit(self, table: Table[Battle]) -> None:
        state, attempt = table.state, self.attempt
        marker = state.markers[attempt.marker]
        if state.phase != ("recon" if self.free else ATTACKER) or marker.shown or attempt.needed is None:
            raise Broken(f"marker {marker.number} could not be tried then.")
        if key(attempt.team.name) in state.tries:
            raise Broken("a team tries twice in one turn.")
        audit_attempt(table, marker, attempt, self.reveal)
        if self.reveal:
            audit_reveal(table, self.reveal)


class Approached(GameEvent, tag="cordon.approached"):
    team: Team
    range: Range | None  # None when the team's position gives it
    origin: Point | None
    reveals: tuple[Reveal, ...]
    unit: Unit
    rules: int = VERSION

    @property
    def final(self) -> str:
        return STANDS

    def apply(self, state: Battle) -> None:
        state.spotter = (self.team.name, self.origin) if self.origin else None
        remember(state, self.team)
        state.show(*self.reveals)

    def audit(self, table: Table[Battle]) -> None:
        numbers = {reveal.marker for reveal in self.reveals}
        if self.origin:
            close = numbers <= set(close_to(table.state, self.origin))
        else:
            close = self.range is not None and self.range.close
        if not close or self.team.kind == "aircraft":
            raise Broken("a marker is spotted with no roll by a team that needed one.")
        for reveal in self.reveals:
            audit_reveal(table, reveal)
