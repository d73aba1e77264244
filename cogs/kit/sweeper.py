"""Takes the buttons off outdated cards. It is only tidiness: an old press is refused anyway."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable

import discord

from bot.store.outbox import Outbox
from cogs.kit.chores import Chores
from cogs.kit.reply import SEND_SECONDS, UNSENT

# Few, so that tidying never uses up the requests that results need.
WORKERS = 4
_BATCH = 50
# While commands are queueing, the processor is better spent on them.
_GIVE_WAY_SECONDS = 1


class Sweeper:
    def __init__(
        self, client: discord.Client, outbox: Outbox, chores: Chores, busy: Callable[[], bool]
    ) -> None:
        self._busy = busy
        self._client, self._outbox, self._chores = client, outbox, chores
        self._cards: dict[int, deque[tuple[int, int]]] = {}
        self._channels: deque[int] = deque()  # those with cards that no worker has, in turn
        self._swept: list[tuple[int, int]] = []
        self._workers = 0

    async def resume(self) -> None:
        for game, channel, message in await self._outbox.outdated_cards():
            self.add(game, channel, [message])

    def add(self, game: int, channel: int, messages: Iterable[int]) -> None:
        for message in messages:
            if channel not in self._cards:
                self._cards[channel] = deque()
                self._channels.append(channel)
            self._cards[channel].append((game, message))
        if self._channels and self._workers < WORKERS:
            self._workers += 1
            self._chores.start(self._work)

    async def _work(self) -> None:
        try:
            while self._channels:
                if self._busy():
                    await asyncio.sleep(_GIVE_WAY_SECONDS)
                    continue
                channel = self._channels.popleft()
                await self._sweep(channel, *self._cards[channel].popleft())
                if self._cards[channel]:
                    self._channels.append(channel)
                else:
                    del self._cards[channel]
                if self._swept and (len(self._swept) >= _BATCH or not self._channels):
                    swept, self._swept = self._swept, []
                    await self._outbox.forget_cards(swept)
        finally:
            self._workers -= 1

    async def _sweep(self, channel: int, game: int, message: int) -> None:
        card = self._client.get_partial_messageable(channel).get_partial_message(message)
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await card.edit(view=None)
        except UNSENT as error:
            if not isinstance(error, discord.HTTPException) or error.status >= 500:
                return  # It keeps its row, and so is tried again at the next start.
        self._swept.append((game, message))
