"""What the referee needs from a game, beyond its commands and events."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, Generic

from bot.core.commands import Command
from bot.core.offers import Note, Prompt
from bot.core.table import S, Table

if TYPE_CHECKING:
    from bot.core.play import Play


class Game(ABC, Generic[S]):
    kind: ClassVar[str]  # stored, and typed as the `game` option
    title: ClassVar[str]
    sides: ClassVar[Mapping[str, str]]  # two of them, each with its name in a sentence: "the Axis"
    state: type[S]  # a mutable model whose defaults are a new game

    def new_table(self, game: int) -> Table[S]:
        return self.table_type()(id=game, state=self.state(), seats={side: [] for side in self.sides})

    def table_type(self) -> type[Table[S]]:
        return Table[self.state]  # type: ignore[name-defined]

    @abstractmethod
    def prompt(self, table: Table[S], topic: str) -> Prompt:
        """Return what may be done next in one topic of a live game."""

    @abstractmethod
    def invitation(self, command: Command) -> Note:
        """Return the answer to one of its commands in a channel that has no such game."""

    def open_secrets(self, play: "Play[S]") -> None:
        """Record whatever is still hidden, when both sides agree to stop early."""

    def owed(self, table: Table[S]) -> list[int]:
        """Return the players from whom the game waits for a direct message."""
        return []
