"""The events that every game shares."""

from typing import Any, ClassVar

from bot.core.events import CONSENT, MAIN, TableEvent
from bot.core.records import Player
from bot.core.table import Proposal, Roll, Table


class Opened(TableEvent, tag="opened"):
    """The game begins."""


class Ended(TableEvent, tag="ended"):
    closes_all: ClassVar[bool] = True
    why: str = ""  # empty when the game's own events say it

    @property
    def topics(self) -> tuple[str, ...]:
        return (MAIN,)

    def apply(self, table: Table[Any]) -> None:
        table.ended = True
        table.proposals = []


class Seated(TableEvent, tag="seated"):
    reshows: ClassVar[bool] = True
    player: Player
    side: str

    def apply(self, table: Table[Any]) -> None:
        table.seats[self.side].append(self.player.id)
        table.names[self.player.id] = self.player.name
        if self.side not in table.ever_sat:
            table.ever_sat.append(self.side)
        if table.guarded:
            (table.trusted if self.side == table.guarded else table.barred).append(self.player.id)


class Unseated(TableEvent, tag="unseated"):
    player: Player
    side: str
    by: Player | None = None

    def apply(self, table: Table[Any]) -> None:
        table.seats[self.side].remove(self.player.id)
        table.proposals = [proposal for proposal in table.proposals if proposal.by.id != self.player.id]


class Practising(TableEvent, tag="practising"):
    """One player has both sides. The label never comes off."""

    def apply(self, table: Table[Any]) -> None:
        table.practice = True


class Guarded(TableEvent, tag="guarded"):
    """A side has locked a sheet, so from now on nobody crosses the table."""

    side: str

    def apply(self, table: Table[Any]) -> None:
        table.guarded = self.side
        table.trusted = list(table.seats[self.side])
        table.barred = list(table.seats[table.other(self.side)])


class SeedSealed(TableEvent, tag="seed_sealed"):
    seal: str

    def apply(self, table: Table[Any]) -> None:
        table.seal = self.seal


class SeedOpened(TableEvent, tag="seed_opened"):
    seed: str
    rolls: int  # the number of the game's latest roll

    def apply(self, table: Table[Any]) -> None:
        table.rolls_opened = self.rolls


class Rolled(TableEvent, Roll, tag="rolled"):
    def apply(self, table: Table[Any]) -> None:
        table.rolls = self.number


class Reused(TableEvent, tag="reused"):
    """An attempt that was undone is made again, with its first dice."""

    number: int

    def apply(self, table: Table[Any]) -> None:
        table.spare = [roll for roll in table.spare if roll.number != self.number]


class Proposed(TableEvent, tag="proposed"):
    proposal: Proposal

    @property
    def topics(self) -> tuple[str, ...]:
        return (CONSENT,)

    def apply(self, table: Table[Any]) -> None:
        table.proposed = self.proposal.number
        table.proposals = [*table.proposals, self.proposal]
        table.reminders = 0


class Settled(TableEvent, tag="settled"):
    answers: ClassVar[bool] = True
    number: int
    summary: str
    by: Player
    agreed: bool
    withdrawn: bool = False  # declined by the side that asked

    def apply(self, table: Table[Any]) -> None:
        table.proposals = [proposal for proposal in table.proposals if proposal.number != self.number]


class Undone(TableEvent, tag="undone"):
    """Those steps' game events no longer count. The state is folded again without them."""

    steps: tuple[int, ...]
    touched: tuple[str, ...]
    kept: tuple[Roll, ...]

    @property
    def topics(self) -> tuple[str, ...]:
        return self.touched

    def apply(self, table: Table[Any]) -> None:
        table.spare = sorted([*table.spare, *self.kept], key=lambda roll: roll.number)


class Exported(TableEvent, tag="exported"):
    fingerprint: str  # of every step before this one


class Restored(TableEvent, tag="restored"):
    """The host put a backup back, so steps after it may be lost."""

    closes_all: ClassVar[bool] = True
    reshows: ClassVar[bool] = True
