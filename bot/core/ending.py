"""Stopping a game early, erasing it, and picking it up from a backup."""

from typing import Any, ClassVar

from bot.core.commands import Command
from bot.core.consent import require_consent
from bot.core.happenings import Restored
from bot.core.offers import Offer, Question
from bot.core.play import Play
from bot.core.refusals import Illegal
from bot.core.seats import seated_side
from bot.core.text import bold, counted, listed


class Stop(Command):
    abandoned: bool = False

    def by_manager(self, play: Play[Any], verb: str) -> bool:
        """Return whether a server manager acts alone, as a spectating one must."""
        if self.abandoned and not play.manager:
            raise Illegal(f"Only someone who can manage this server may {verb} an abandoned game.")
        return self.abandoned or (play.manager and not play.table.sides_of(play.actor.id))


def _which(play: Play[Any]) -> str:
    table = play.table
    state, players = "finished" if table.ended else "live", listed(table.names.values())
    return f"the {bold(f'{state} {play.game.title}')} game of {players} ({counted(table.steps, 'step')})"


class End(Stop, tag="end"):
    def decide(self, play: Play[Any]) -> None:
        table = play.table
        sealed = " The sheet stays sealed." if table.guarded else ""
        if self.by_manager(play, "end"):
            if not self.abandoned:
                raise Question(
                    f"As a server manager you can end {_which(play)} if it is abandoned.{sealed}",
                    Offer("yes", "End it", End(abandoned=True), tone="danger"),
                )
            play.end(f"{play.actor.name}, a server manager, ended it as abandoned.{sealed}")
            return
        other = table.other(seated_side(play))
        opens = bool(table.guarded and table.seats[table.guarded])
        require_consent(play, "end the game" + (" and open the whole sheet" if opens else ""))
        if opens:
            play.game.open_secrets(play)
        who = "Both sides agreed to stop" if table.seats[other] else f"{play.actor.name} ended it"
        play.end(f"{who}.{'' if opens else sealed}")


class Forget(Stop, tag="forget"):
    after_end: ClassVar[bool] = True
    sure: bool = False

    def decide(self, play: Play[Any]) -> None:
        alone = self.by_manager(play, "erase")
        if not alone:
            seated_side(play)
            require_consent(play, "erase this game and its whole log for good")
        if not (play.agreed or self.sure):
            raise Question(
                f"Erase {_which(play)} for good? /game export keeps a copy.",
                Offer("yes", "Erase it", Forget(abandoned=alone, sure=True), tone="danger"),
            )
        play.erase = True


class Restore(Command, tag="restore"):
    """A backup could undo rolls, so the game says so and goes on with a new seed."""

    def decide(self, play: Play[Any]) -> None:
        play.record(Restored())
        play.open_seed()
        play.seal_seed()
