"""What a sheet says, once it has been read."""

from typing import Literal

from bot.core.records import Record

MAX_MARKERS = 100
MAX_NAME = 200
MAX_NUMBER = 999

Kind = Literal["platoon", "team", "fake"]


class Position(Record):
    x: float
    y: float
    unit: Literal["in", "cm"] | None = None  # None is the game's unit


class Entry(Record):
    """One marker."""

    number: int | None  # None in an army list
    kind: Kind
    name: str | None = None  # None for a fake
    concealed: bool = False
    position: Position | None = None
    line: int = 0  # 0 for a fake that Picket added


class Skipped(Record):
    """A line that got no marker."""

    line: int
    text: str
    why: str
    hq: bool = False  # the defender may want a marker for it

    def __str__(self) -> str:
        return f"line {self.line}: {self.text} ({self.why})"


class Reading(Record):
    """A sheet can be locked when it has no problems and, if it is an army list, has been dealt."""

    markers: tuple[Entry, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    problems: tuple[str, ...] = ()
    army_list: bool = False
    whole: bool = False  # every line was read, so its problems are only those that `check` finds
    chat: bool = False  # a greeting or a question; its one problem says what a sheet looks like
