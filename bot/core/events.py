"""Events are the public facts of a game. Whatever is in one, everybody may read."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from pydantic import PlainSerializer, PlainValidator

from bot.core.dice import Die
from bot.core.records import Id, Json, Record, Tagged

if TYPE_CHECKING:
    from bot.core.table import Table

# A topic is one thread of play with one live card, such as a sea zone. Every game has these two.
MAIN = ""
CONSENT = "?"


class Throw(NamedTuple):
    """A die, and the attempt that an event says it was rolled for."""

    die: Die
    purpose: str
    side: str | None
    faces: int


class Event(Tagged):
    registry: ClassVar[dict[str, Any]] = {}

    closes_all: ClassVar[bool] = False  # outdates the buttons of every topic
    reshows: ClassVar[bool] = False  # its card repeats the prompts that wait for an answer
    answers: ClassVar[bool] = False  # it holds the other side's answer, so undoing it needs consent

    @property
    def topics(self) -> tuple[str, ...]:
        """The topics whose buttons it outdates. The first one's prompt ends its card."""
        return ()


class TableEvent(Event):
    """A fact about seats, dice or consent, which every game shares and no undo removes."""

    def apply(self, table: "Table[Any]") -> None:
        """Change the table. An event that is only a record has nothing to do here."""


class GameEvent(Event):
    """A fact of one game's own rules."""

    @property
    def topics(self) -> tuple[str, ...]:
        return (MAIN,)

    @property
    def final(self) -> str | None:
        """Why it can never be undone, if it cannot."""
        return None

    @property
    def throws(self) -> tuple[Throw, ...]:
        """The dice that must have been rolled for it in its own step, and not for anything else."""
        return ()

    def apply(self, state: Any) -> None:
        """Change the game's state from the recorded facts alone, so that a rules fix rewrites nothing."""
        raise NotImplementedError

    def audit(self, table: "Table[Any]") -> str | None:
        """Raise Broken if it does not follow from the table before it. Return any seal that it posted."""
        return None


def _load(value: Event | Json) -> Event:
    if isinstance(value, Event):
        return value
    if not isinstance(value, dict) or not isinstance(tag := value.get("type"), str):
        raise ValueError("an event has no type")
    if tag not in Event.registry:
        raise ValueError("an event's type is unknown to this version of Picket")
    event: Event = Event.registry[tag].model_validate(value)
    return event


class Step(Record):
    """Everything that one command did."""

    number: int
    cause: Id  # the Discord interaction
    at: datetime
    player: Id | None  # None when Picket acts by itself
    side: str | None
    # Each is written as its own class, not as a bare Event.
    events: list[Annotated[Event, PlainValidator(_load), PlainSerializer(lambda event: event, Any)]]

    def moves(self) -> list[GameEvent]:
        return [event for event in self.events if isinstance(event, GameEvent)]
