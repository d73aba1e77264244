"""/reveal: the defender's platoons fire, move or bombard (C17 to C22)."""

from typing import Literal

from bot.cordon.measures import Unit
from bot.cordon.rules import ATTACKER, DEFENDER
from bot.cordon.seals import STANDS, audit_reveal, look_under
from bot.cordon.state import Battle, MarkerNumber, Reveal
from bot.cordon.turns import InTurn, fight_for
from bot.core.events import GameEvent
from bot.core.offers import Note
from bot.core.play import Play
from bot.core.refusals import Broken, Illegal, Malformed
from bot.core.table import Table
from bot.core.text import code

Because = Literal["fires", "moves", "barrage"]


class BrokeCover(GameEvent, tag="cordon.broke_cover"):
    """A defending platoon fires or moves, and is revealed first if it was hidden."""

    marker: int
    name: str
    because: Because
    reveal: Reveal | None
    dug_in: bool  # afterwards
    unit: Unit

    @property
    def final(self) -> str | None:
        return STANDS if self.reveal else None

    def apply(self, state: Battle) -> None:
        if self.reveal:
            state.show(self.reveal)
        marker = state.markers[self.marker]
        marker.dug_in, marker.gone_to_ground = self.dug_in, False

    def audit(self, table: Table[Battle]) -> None:
        marker = table.state.markers[self.marker]
        if self.reveal:
            audit_reveal(table, self.reveal)
        shown = self.reveal or marker.shown
        if not shown or (shown.marker, shown.name) != (self.marker, self.name) or not marker.on_table:
            raise Broken(f"marker {self.marker} fires or moves, but is not that platoon on the table.")
        if self.dug_in != (marker.dug_in and self.because != "moves"):
            raise Broken(f"whether marker {self.marker} is Dug In does not follow from what it did.")


class BreakCover(InTurn, tag="cordon.reveal"):
    marker: MarkerNumber
    because: Because
    observer: MarkerNumber | None = None

    @property
    def secret(self) -> bool:
        # Every barrage, or the way it is posted would tell that an observer was named.
        return self.because == "barrage" or self.observer is not None

    def decide(self, play: Play[Battle]) -> Note | None:
        state = play.state
        fight_for(play, DEFENDER)
        if self.observer and self.because != "barrage":
            raise Malformed(f"{code('observer')} goes only with a barrage. Leave it out, or choose barrage.")
        under = self._real(play, self.marker)
        if self.observer:
            self._real(play, self.observer)
        if self.because != "moves":
            self.ask_to_begin(state, "nobody fires before turn 1")
        elif state.phase == ATTACKER:
            raise Illegal("It is the attacker's turn: you may fire, but move only in your own turn (C22).")
        self.begin_if_agreed(play)
        marker = state.markers[self.marker]
        play.record(
            BrokeCover(
                marker=self.marker,
                name=under.name or "",
                because=self.because,
                reveal=None if marker.shown else under,
                # C19: firing loses Gone to Ground, and moving loses both.
                dug_in=marker.dug_in and self.because != "moves",
                unit=state.terms.unit,
            )
        )
        if not self.secret:
            return None
        unseen = self.observer and not state.markers[self.observer].shown
        return Note(
            "The barrage is announced." + (f" Marker {self.observer} stays hidden (C20)." if unseen else "")
        )

    @staticmethod
    def _real(play: Play[Battle], number: int) -> Reveal:
        under = look_under(play, play.state.standing(number).number)
        if under.kind == "fake":
            raise Illegal(
                f"Marker {number} is a fake, which cannot fire, move or observe (C22). "
                "Choose a real one: nobody else sees this."
            )
        return under
