"""From interaction to reply, one command at a time. The bots take turns, so that they share any noise."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial
from statistics import median

from tests.benchmark.games import Battle, Campaign, forget_old_cards, picket, public
from tests.process.running import Bot, Player
from tests.process.standin import StandIn

A_ROUND = 12
RESTARTS = 7
# Until SQLite's WAL wraps round, each commit also grows a file, which would flatter Picket.
WARM_UP = 1100


async def _baseline(stack, folder, name):
    discord = await stack.enter_async_context(StandIn())
    player = Player(discord, discord.channel())
    await stack.enter_async_context(Bot(discord, folder / name, "tests.benchmark.baselines", BASELINE=name))

    def roll():
        return public(player.type("roll", dice="2d10"))

    for _ in range(WARM_UP):
        await roll()
    return roll


async def measure(folder, rounds, events, pause):
    """Return each median in seconds, and how many events the long campaign had."""
    times = defaultdict(list)
    async with AsyncExitStack() as stack:
        moves = {name: await _baseline(stack, folder, name) for name in ("bare", "dice")}
        discord = await stack.enter_async_context(StandIn())
        campaign = Campaign(discord, zones=10)
        bot = await stack.enter_async_context(picket(discord, folder / "picket"))
        await campaign.begin()
        events = await campaign.grow(events)
        await bot.stop()
        forget_old_cards(bot)

        for _ in range(RESTARTS):
            await bot.start()
            await asyncio.sleep(0.3)
            times["restart"].append((await public(campaign.move())).took)
            await public(campaign.move())
            # So that the restarts fall at different distances from a snapshot.
            for _ in range(3):
                await campaign.resolve()
            await bot.stop()

        await bot.start()
        for _ in range(rounds):
            new, battle = Campaign(discord, zones=1), Battle(discord)
            await new.begin()
            await battle.begin()
            moves |= {"search": partial(new.resolve, pause), "campaign": partial(campaign.resolve, pause)}
            moves["spot"] = battle.spot
            for name, move in moves.items():
                for _ in range(A_ROUND):
                    await asyncio.sleep(pause)
                    times[name].append((await move()).took)
        assert " ERROR " not in bot.output, bot.output
    return {name: median(taken) for name, taken in times.items()}, events
