"""What a game shows on Discord, on top of its rules."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, cast

import data
from bot.core.commands import Command
from bot.core.events import GameEvent
from bot.core.game import Game
from bot.core.offers import Note
from bot.core.play import Play
from bot.core.table import S, Table
from bot.referee.referee import Outcome
from cogs.kit.picture import Picture

if TYPE_CHECKING:
    from cogs.kit.desk import Desk
    from cogs.kit.reply import Reply


@dataclass(frozen=True)
class Screen(Note):
    """A note with more than words, for commands that live among the cogs."""

    draw: Callable[[], Picture] | None = None  # runs later in a thread, so it must not read the table
    files: tuple[tuple[str, bytes], ...] = ()
    live: tuple[str, ...] = ()  # topics whose live buttons it repeats
    share: bool = False  # posted in the channel, without offers
    addressed: bool = False  # headed by its game's channel and server


class Front(Game[S]):
    correction: ClassVar[type[Command]]  # takes the options of /game correct that are this game's
    help: ClassVar[Mapping[str, tuple[str, str]]]  # for each /help topic, its title and text

    @abstractmethod
    def tell(self, event: GameEvent) -> str:
        """Return what happened and its arithmetic, for cards and the log. It may be empty."""

    @abstractmethod
    def status(self, play: Play[S]) -> Note:
        """Return where things stand, for the caller alone: check the seat before adding any secret.

        /game status adds the seats and the live prompt, which leaves room for one row of offers.
        """

    def topic_name(self, table: Table[S], topic: str) -> str:
        return self.title

    async def after(self, desk: "Desk", reply: "Reply", outcome: Outcome) -> None:
        """Follow a step up, once it is announced and the game's lock is free."""


def front_of(play: Play[Any]) -> Front[Any]:
    return cast(Front[Any], play.game)


def help_topics(table: str) -> dict[str, tuple[str, str]]:
    """Return the /help topics kept in a data table, each with a `title` and a `text`."""
    return {name: (topic["title"], topic["text"].strip()) for name, topic in data.table(table).items()}
