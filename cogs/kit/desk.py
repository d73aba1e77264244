"""Where every command, button and direct message is served: lock, run, announce, and refuse."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from bot.core.commands import Command
from bot.core.offers import Note, Question
from bot.core.refusals import Illegal, Refusal, Stale
from bot.core.text import lines, one_line
from bot.referee.limits import Pace
from bot.referee.match import Match
from bot.referee.referee import Order, Referee
from bot.store.errors import AlreadyApplied, StoreError
from bot.store.games import Address
from cogs.kit import notes
from cogs.kit.alarm import Alarm
from cogs.kit.announcing import announce, check_not_repeated, show_lost_roll
from cogs.kit.chores import Chores
from cogs.kit.courier import Courier
from cogs.kit.errand import Errand
from cogs.kit.front import Front, Screen
from cogs.kit.inputs import from_options
from cogs.kit.message import render
from cogs.kit.reply import InteractionReply, Reply
from cogs.kit.sweeper import Sweeper

log = logging.getLogger(__name__)

NOWHERE = Address(0, 0, 0, "")
_REMEMBERED_CAUSES = 5000
_QUEUEING = 8  # commands under way at once


class Desk:
    def __init__(
        self, client: discord.Client, referee: Referee, fronts: Mapping[str, Front[Any]], pace: Pace
    ) -> None:
        self.client, self.referee, self.fronts = client, referee, fronts
        self.store, self.shelf = referee.store, referee.shelf
        self.chores = Chores()
        sweeper = Sweeper(client, self.store.outbox, self.chores, lambda: len(self._serving) > _QUEUEING)
        self.courier = Courier(client, referee, self.chores, sweeper)
        self.alarm = Alarm(referee, self.courier, self.chores)
        self._pace = pace
        self._causes: dict[int, None] = {}
        self._serving: set[asyncio.Task[Any]] = set()
        self._closing = False

    async def run(self, interaction: discord.Interaction, command: type[Command], /, **options: Any) -> None:
        """Serve a slash command on the channel's live game. Options left as None are not passed."""
        async with self.serving(interaction) as reply:
            place = self.place(reply, command.kind or "")
            await self.submit(reply, place, command.parse(await from_options(options)))

    @staticmethod
    def place(reply: Reply, kind: str) -> Address:
        """Return the address that stands for whichever game of a kind is live in the reply's channel."""
        if reply.guild is None or reply.channel is None:
            raise Illegal("Games are played in a server's channel. Use that command there.")
        return Address(0, reply.guild, reply.channel, kind)

    @asynccontextmanager
    async def serving(self, source: discord.Interaction | Reply) -> AsyncIterator[Reply]:
        """The one handler of errors: whatever the block raises becomes a private answer."""
        reply = source if isinstance(source, Reply) else InteractionReply(source)
        parked = self.courier.unpark(reply.channel or 0)
        task = asyncio.current_task()
        assert task
        self._serving.add(task)
        try:
            try:
                yield reply
            except Question as question:
                await self.show(reply, question.note)
            while reply.afterwards:
                await reply.afterwards.pop(0)()
        except AlreadyApplied:
            pass
        except Exception as error:
            # A refused note stays where it is, with its buttons.
            reply.replaces = reply.replaces and isinstance(error, Stale)
            await reply.private(render(_apology(error)))
        finally:
            reply.claim()
            self._serving.discard(task)
            for address in parked:
                self.courier.wake(address)

    def admit(self, reply: Reply) -> None:
        """Refuse a repeated cause, a flood, and anything new during a shutdown."""
        if reply.cause in self._causes and not reply.admitted:
            raise AlreadyApplied
        if self._closing:
            raise Illegal("Picket is restarting, so nothing changed. Try again in a minute.")
        reply.admitted, self._causes[reply.cause] = True, None
        if len(self._causes) > _REMEMBERED_CAUSES:
            self._causes = dict.fromkeys(list(self._causes)[_REMEMBERED_CAUSES // 2 :])
        self._pace.count(reply.actor.id, self.referee.clock().timestamp())

    @asynccontextmanager
    async def hold(self, reply: Reply, place: Address) -> AsyncIterator[Match | None]:
        """Admit the caller, and lock and load the game at a place."""
        self.admit(reply)
        async with self.shelf.lock(place.channel, place.kind):
            yield await self._load(place)

    async def _load(self, place: Address) -> Match | None:
        return await (
            self.shelf.load(place) if place.game else self.shelf.load_live(place.channel, place.kind)
        )

    async def submit(self, reply: Reply, place: Address, command: Command) -> None:
        async with self.hold(reply, place) as match:
            await self.perform(reply, place, match, Order(command, reply.actor, reply.cause))

    async def show(
        self, reply: Reply, note: Note, place: Address = NOWHERE, match: Match | None = None
    ) -> None:
        if isinstance(note, Screen) and note.addressed:
            note = replace(note, text=lines(self.where(place), note.text))
        await notes.show(self.store.notes, self.referee.clock(), reply, note, place, match)

    def where(self, place: Address) -> str:
        """Name a game's channel and server, for a reader who may be elsewhere."""
        guild = self.client.get_guild(place.guild)
        channel = guild.get_channel_or_thread(place.channel) if guild else None
        room = f"#{channel.name}" if channel else "An archived thread or a lost channel"
        return one_line(f"{room} in {guild.name if guild and guild.name else 'a server that is offline'}")

    async def perform(
        self, reply: Reply, place: Address, match: Match | None, order: Order, retry: Note | None = None
    ) -> None:
        """Run an order while holding its place. A refusal is shown with the offers of `retry`."""
        command = order.command
        if isinstance(command, Errand):
            reply.afterwards.append(partial(command.run, self, reply))
            return
        if command.opens and place.game and (match is None or match.table.ended):
            place = place._replace(game=0)
            match = await self._load(place)
        if match and not command.looks and await show_lost_roll(self, reply, match, secret=command.secret):
            return
        try:
            if match is None and not command.opens:
                if command.kind is None:
                    raise Illegal("That game has been erased.")
                await self.show(reply, self.fronts[place.kind].invitation(command), place)
                return
            playing = match or await self.referee.open(place._replace(game=reply.cause))
            check_not_repeated(playing, order)
            manager = reply.manager and reply.guild == place.guild
            outcome = await self.referee.run(playing, replace(order, manager=manager))
        except Refusal as refusal:
            await self.refuse(reply, refusal, place, match and await self.shelf.load(match.address), retry)
            return
        await announce(self, reply, command, outcome)

    async def refuse(
        self, reply: Reply, refusal: Refusal, place: Address, match: Match | None, retry: Note | None = None
    ) -> None:
        """Show a refusal that has offers, which need its game. Any other is raised again for `serving`."""
        if isinstance(refusal, Question):
            await self.show(reply, refusal.note, place, match)
        elif retry and not isinstance(refusal, Stale):
            reply.replaces = False
            await self.show(reply, replace(retry, text=str(refusal)), place, match)
        else:
            raise refusal

    async def close(self) -> None:
        """Let the commands under way finish, and refuse new ones."""
        self._closing = True
        if serving := self._serving - {asyncio.current_task()}:
            await asyncio.wait(serving, timeout=5)
        await self.chores.stop()


def _apology(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, StoreError):
        log.warning("A command could not be served: %s", error)
        return f"I could not do that, and nothing changed. Please tell the host: {error}"
    log.error("A command failed", exc_info=error)
    return (
        "Something went wrong inside Picket. /game status shows where the game stands. Please tell the host."
    )
