"""What happens without a slash command: presses, start-up, and guilds coming and going."""

import logging

import discord
from discord.ext import commands

from cogs.kit.cog import DeskCog
from cogs.kit.desk import Desk
from cogs.kit.presses import Press

log = logging.getLogger(__name__)

_DAY = 24 * 3600


class Listeners(DeskCog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._resumed = False
        self._visited: set[int] = set()  # guilds played in today, though the bot is not a member

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        desk, guild = self.desk, interaction.guild_id
        # Commands also come from a server that added them without the bot. Its games are not abandoned.
        if (
            guild
            and guild not in self._visited
            and desk.client.is_ready()
            and not desk.client.get_guild(guild)
        ):
            self._visited.add(guild)
            desk.chores.start(lambda: desk.store.retention.joined(guild))
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            async with self.desk.serving(interaction) as reply:
                await Press(self.desk, reply, interaction).serve()

    @commands.Cog.listener()
    async def on_connect(self) -> None:
        if not self._resumed:
            self._resumed = True
            self.desk.chores.start(self.desk.courier.resume)
            self.desk.chores.start(self.desk.alarm.ring)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self.desk.chores.start(self._tidy)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.desk.chores.start(lambda: self.desk.store.retention.joined(guild.id))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.desk.chores.start(lambda: self.desk.store.retention.left(guild.id, self._now()))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.desk.chores.start(lambda: self.desk.store.retention.channel_deleted(channel.id, self._now()))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, gone: discord.RawThreadDeleteEvent) -> None:
        self.desk.chores.start(lambda: self.desk.store.retention.channel_deleted(gone.thread_id, self._now()))

    def _now(self) -> float:
        return self.desk.referee.clock().timestamp()

    async def _tidy(self) -> None:
        desk = self.desk
        self._visited.clear()
        desk.chores.later("tidy", _DAY, self._tidy)
        # A guild in an outage is still listed, so only a real removal starts its 30 days.
        await desk.store.retention.reconcile({guild.id for guild in desk.client.guilds}, self._now())
        for address in await desk.store.retention.tidy(self._now()):
            desk.shelf.drop(address)
            log.info("Erased game %d: its server or channel has been gone for 30 days", address.game)
