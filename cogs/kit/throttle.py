"""Keeps Picket under Discord's 50 requests a second, which discord.py learns of only by being refused."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any

from discord.http import Route

# Answers to interactions do not come this way, and do not count.
PER_SECOND = 45
# Edits only tidy old cards, so they leave room for results.
EDITS_PER_SECOND = 35


class Throttle:
    """Stands in for `HTTPClient.request`."""

    def __init__(self, request: Callable[..., Coroutine[Any, Any, Any]]) -> None:
        self._request = request
        self._sent: deque[float] = deque(maxlen=PER_SECOND)
        self._queues = {PER_SECOND: asyncio.Lock(), EDITS_PER_SECOND: asyncio.Lock()}
        self._under_way: set[asyncio.Task[Any]] = set()

    async def __call__(self, route: Route, **options: Any) -> Any:
        most = EDITS_PER_SECOND if route.method == "PATCH" else PER_SECOND
        async with self._queues[most]:
            while (wait := self._wait(most)) > 0:  # noqa: ASYNC110 - it sleeps until a known time
                await asyncio.sleep(wait)
            self._sent.append(time.monotonic())
        task = asyncio.create_task(self._request(route, **options))
        self._under_way.add(task)
        task.add_done_callback(self._finished)
        # Cancelled while it waits out a global 429, discord.py would hold every later request for ever.
        return await asyncio.shield(task)

    def _wait(self, most: int) -> float:
        return self._sent[-most] + 1 - time.monotonic() if len(self._sent) >= most else 0

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._under_way.discard(task)
        if not task.cancelled():
            task.exception()  # A caller that gave up has already said so.

    async def stop(self) -> None:
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
