"""The public view of a game: a fold of its events, with no field for anything hidden."""

from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from bot.core.commands import StoredCommand
from bot.core.events import CONSENT, MAIN, Event, GameEvent, TableEvent
from bot.core.records import Id, Player, Record
from bot.core.text import bold

S = TypeVar("S", bound=BaseModel)


class Proposal(Record):
    """A command that waits for a side's yes."""

    number: int
    by: Player
    side: str | None
    asked: str
    summary: str
    command: StoredCommand
    topic: str | None  # it lapses when this topic moves on

    @property
    def asking(self) -> str:
        return f"{self.by.name} asks to {bold(self.summary)}."


class Roll(Record):
    number: int
    purpose: str
    side: str | None
    faces: int
    dice: tuple[int, ...]


class Table(BaseModel, Generic[S]):
    model_config = ConfigDict(hide_input_in_errors=True)

    id: Id
    state: S
    steps: int = 0
    moved: Id = 0  # the cause of the latest step that changed the state
    ended: bool = False

    seats: dict[str, list[Id]]
    names: dict[int, str] = {}
    ever_sat: list[str] = []
    practice: bool = False
    guarded: str | None = None  # the side that holds a locked sheet
    trusted: list[Id] = []  # everyone who has sat on the guarded side since then
    barred: list[Id] = []  # everyone who has sat opposite since then

    seal: str = ""
    rolls: int = 0
    rolls_opened: int = 0
    spare: list[Roll] = []  # undone rolls, which the same attempt gets again

    proposals: list[Proposal] = []
    proposed: int = 0
    # Each topic's live prompt, named by the step's cause: a count could repeat after a restore.
    prompts: dict[str, Id] = {MAIN: 0, CONSENT: 0}

    remind_hours: float | None = None
    reminders: int = 0

    def sides_of(self, player: int) -> list[str]:
        return [side for side, players in self.seats.items() if player in players]

    def other(self, side: str) -> str:
        return next(other for other in self.seats if other != side)

    def apply(self, event: Event, cause: int, *, undone: bool = False) -> None:
        """Fold one event in, and retire the prompts and proposals that it overtakes."""
        proposals = self.proposals
        if isinstance(event, TableEvent):
            event.apply(self)
        elif isinstance(event, GameEvent):
            if not undone:
                event.apply(self.state)
            self.moved, self.reminders = cause, 0
        topics = [*event.topics, *self.prompts] if event.closes_all else event.topics
        for topic in topics:
            self.prompts[topic] = cause
        if self.proposals:
            self.proposals = [proposal for proposal in self.proposals if proposal.topic not in topics]
        if self.proposals != proposals:
            self.prompts[CONSENT] = cause
