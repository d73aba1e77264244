"""Who may touch a sheet, and until when. Every sheet command passes these checks first."""

from typing import Any, ClassVar

from bot.cordon.locking import awaits_sheet, locked_sheet
from bot.core.commands import Command
from bot.core.offers import Note
from bot.core.play import Play
from bot.core.refusals import Illegal
from cogs.cordon.sheet import wording
from cogs.cordon.sheet.pending import KIND, Pending, defends, has_roles, pending_in
from cogs.kit.front import Screen


class ForDefender(Command):
    """Its offers name no side, since taking one would seat whoever pressed in an empty one."""

    kind: ClassVar = KIND
    heavy: ClassVar = True

    @property
    def secret(self) -> bool:
        return True

    def decide(self, play: Play[Any]) -> Note:
        table = play.table
        if table.ended:
            raise Illegal("That game is over. /game log and /game export still show it.")
        if not has_roles(table):
            raise Illegal("Nobody is the defender yet. Settle the roles first: /game status has the buttons.")
        if not defends(table, play.actor.id):
            raise Illegal(
                "Only the defender sends or sees the sheet. "
                "/game status shows what is public, and /game join asks for a seat."
            )
        if not awaits_sheet(table):
            news = "" if self.looks else "It cannot change now, so nothing changed."
            return Screen(wording.locked(table, locked_sheet(play), news), addressed=True)
        return self.before_lock(play, pending_in(play.vault, play.actor.id))

    def before_lock(self, play: Play[Any], pending: Pending | None) -> Note:
        raise NotImplementedError
