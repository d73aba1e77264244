"""What is kept about one player outside every game: his draft, his battles and the DMs that were answered."""

from typing import ClassVar, Self

from bot.cordon.sheet import Sent
from bot.core.records import Record
from cogs.kit.desk import Desk


class _Row(Record):
    name: ClassVar[str]

    @classmethod
    async def of(cls, desk: Desk, player: int) -> Self | None:
        stored = await desk.store.drafts.get(player, cls.name)
        return cls.model_validate_json(stored) if stored else None

    async def save(self, desk: Desk, player: int) -> None:
        now = desk.referee.clock().timestamp()
        await desk.store.drafts.put(player, self.name, self.model_dump_json().encode(), now)

    @classmethod
    async def drop(cls, desk: Desk, player: int) -> None:
        await desk.store.drafts.drop(player, cls.name)


class Draft(_Row):
    name: ClassVar = "sheet"
    sent: Sent
    offered: tuple[int, ...] = ()  # it is dropped when one of these games locks


class Defended(_Row):
    """The games in which he took the defender's seat, since a DM names no channel."""

    name: ClassVar = "defended"
    games: tuple[int, ...] = ()


class Answered(_Row):
    """His latest DMs, each with a digest of what it said when it was answered."""

    name: ClassVar = "answered"
    messages: dict[int, str] = {}
