"""The bases of Picket's cogs, which only parse, call the desk, and show."""

from discord.ext import commands

from cogs.kit.desk import Desk


class DeskCog(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk


class DeskGroup(commands.GroupCog):
    """A command with subcommands: `class Zone(DeskGroup, name="zone", description=...)`."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
