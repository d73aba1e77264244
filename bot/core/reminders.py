"""Nudging the side that a game waits for."""

from datetime import datetime
from typing import Any, ClassVar

from pydantic import Field

from bot.core.commands import Command
from bot.core.conduct import waiting
from bot.core.events import TableEvent
from bot.core.play import Play
from bot.core.refusals import Illegal
from bot.core.seats import seated_side
from bot.core.table import Table

MAX_REMINDERS = 3


class RemindersSet(TableEvent, tag="reminders_set"):
    hours: float | None

    def apply(self, table: Table[Any]) -> None:
        table.remind_hours, table.reminders = self.hours, 0


class Reminded(TableEvent, tag="reminded"):
    reshows: ClassVar[bool] = True
    count: int

    def apply(self, table: Table[Any]) -> None:
        table.reminders = self.count


class Remind(Command, tag="remind"):
    hours: float = Field(default=24, ge=0, le=24 * 30, allow_inf_nan=False)

    def decide(self, play: Play[Any]) -> None:
        seated_side(play)
        if 0 < self.hours < 0.25:
            raise Illegal("The shortest wait is 0.25 hours. 0 turns reminders off.")
        play.record(RemindersSet(hours=self.hours or None))


class Nudge(Command, tag="nudge"):
    """Picket's own command, run when a reminder falls due."""

    def decide(self, play: Play[Any]) -> None:
        table = play.table
        if any(table.seats[side] for prompt in waiting(play.game, table).values() for side in prompt.awaited):
            play.record(Reminded(count=table.reminders + 1))


def next_reminder(table: Table[Any], now: datetime) -> float | None:
    """Return when to nudge if nothing happens after a step made now."""
    if table.ended or not table.remind_hours or table.reminders >= MAX_REMINDERS:
        return None
    return now.timestamp() + 3600 * table.remind_hours
