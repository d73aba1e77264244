"""A simulated server with its players. This is the only module that imports simcord."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from copy import deepcopy
from functools import partial
from typing import Any

import discord
import simcord
from simcord.actors import _component_interaction

from bot.app import Picket
from bot.cli.demo.person import Person
from bot.cli.demo.shown import Seen, Shown
from bot.core.records import Json

_SETTLE_SECONDS = 60


@asynccontextmanager
async def open_club(make_bot: Callable[[], Picket]) -> AsyncIterator["Club"]:
    # Not `simcord.run`, which must be left in the task that entered it: a test's fixture is not.
    env = simcord.Env(make_bot(), settle_timeout=_SETTLE_SECONDS)
    # It would otherwise doze for 50 ms after most actions, and has no setting for that.
    env._settle_internal = partial(env._settle_internal, idle=0.002)  # type: ignore[method-assign]
    env.backend.bot_user.name = "Picket"
    await env.start()
    club = Club(env, make_bot)
    try:
        await env.settle()
        yield club
    finally:
        await club.release()
        await env.shutdown()
    env.raise_errors()


class Club:
    def __init__(self, env: Any, make_bot: Callable[[], Picket]) -> None:
        self.env, self._make_bot = env, make_bot
        self.guild = env.create_guild("Wargames club")
        self.channel = self.guild.create_text_channel("table")
        self.people: dict[str, Person] = {}

    @property
    def bot(self) -> Picket:
        bot: Picket = self.env.bot
        return bot

    def person(self, name: str, *, manager: bool = False) -> Person:
        """Return the member with that name, who joins the server if new."""
        if name not in self.people:
            self.people[name] = self.member(
                self.env.create_user(name), self.guild, self.channel, manager=manager
            )
        return self.people[name]

    def member(self, user: Any, guild: Any, channel: Any, *, manager: bool = False) -> Person:
        may_manage = discord.Permissions(manage_guild=True)
        roles = [guild.create_role("Managers", permissions=may_manage)] if manager else []
        return Person(self, user, guild.add_member(user, roles=roles), channel)

    async def release(self) -> None:
        """simcord never closes a bot, and an open database would hang the process."""
        await self.bot.release()

    async def restart(self, meanwhile: Callable[[], Awaitable[object]] | None = None) -> None:
        await self.env.settle()
        await self.release()
        if meanwhile:
            await meanwhile()
        await self.env.restart_bot(self._make_bot())
        await self.env.settle()

    def page(self, **options: Any) -> Any:
        """Return a context that serves the channel as a Discord-like page on loopback."""
        viewers = [person.member for person in self.people.values()]
        return self.env.preview(self.channel, viewers=viewers, layout="channel", **options)

    async def wait(self, seconds: float) -> Seen:
        return await self.watch(self.env.advance_time(seconds))

    def _stored(self) -> list[Any]:
        backend = self.env.backend
        messages = (message for channel in backend.messages.values() for message in channel.values())
        return sorted((m for m in messages if m.author_id == backend.bot_user.id), key=lambda m: m.id)

    def messages(self) -> list[Shown]:
        """Return all of the bot's messages everywhere, the oldest first."""
        return [self._read(message) for message in self._stored()]

    def _reader(self, message: Any) -> int | None:
        if message.is_ephemeral:
            return int(message.interaction_metadata["user"]["id"])
        dms = self.env.backend.dm_channels
        return next((user for user, channel in dms.items() if channel == message.channel_id), None)

    def _read(self, message: Any) -> Shown:
        return Shown(
            id=message.id,
            channel=message.channel_id,
            text="\n".join([*(embed["description"] for embed in message.embeds), message.content or ""]),
            reader=self._reader(message),
            controls=tuple(deepcopy(item) for row in message.components for item in row["components"]),
            files={file["filename"]: self.env.backend.cdn.get(file["url"]) for file in message.attachments},
            alts=tuple(file["description"] for file in message.attachments if file.get("description")),
            pinged=tuple(message.ping_user_ids),
        )

    def visible(self, person: Person, *, with_controls: bool = False) -> list[Shown]:
        """Return the bot's messages that a person can read, in their channel and by direct message."""
        places = (person.channel.id, self.env.backend.dm_channels.get(person.id))
        here = (m for m in self._stored() if m.channel_id in places and (m.components or not with_controls))
        return [self._read(message) for message in here if self._reader(message) in (None, person.id)]

    def send_press(self, person: Person, on: Shown, data: Json) -> tuple[Any, Awaitable[Any]]:
        """Skip simcord's check that the control is still there, since a real client can be out of date."""
        backend = self.env.backend
        actor = person.member if backend.get_channel(on.channel).guild_id else person.user
        return actor, _component_interaction(actor, backend.get_message(on.channel, on.id), data)

    async def watch(self, action: Awaitable[Any]) -> Seen:
        def words(message: Any) -> object:
            return message.content, message.edited_timestamp if self._reader(message) else None

        before = {message.id: (words(message), message.components) for message in self._stored()}
        result = await action
        changed = [
            message
            for message in self._stored()
            if message.id not in before
            or before[message.id][0] != words(message)
            or (message.components and before[message.id][1] != message.components)
        ]
        return Seen([self._read(message) for message in changed], getattr(result, "modal", None))
