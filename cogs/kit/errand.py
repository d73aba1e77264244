"""Buttons and forms whose work lies outside any one game, such as a player's draft."""

from typing import TYPE_CHECKING

from bot.core.commands import Command

if TYPE_CHECKING:
    from cogs.kit.desk import Desk
    from cogs.kit.reply import Reply


class Errand(Command):
    """A command that the desk runs with no game held. Its button stays live, so make it safe to repeat."""

    async def run(self, desk: "Desk", reply: "Reply") -> None:
        raise NotImplementedError
