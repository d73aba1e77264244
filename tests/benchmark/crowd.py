"""Many games in one process: a steady load, the most that it can take, and the time to start."""

import asyncio
import random
import re
import sqlite3
import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from tests.benchmark.games import Battle, Campaign, forget_old_cards, picket, public
from tests.process.playing import step_of
from tests.process.running import until
from tests.process.standin import DEADLINE_SECONDS, StandIn

GAMES_A_GUILD = 10
RATE = 200
EXPIRED_ONE_IN = 20  # These replies fail, so that the outbox has work.
FLAT_OUT_SECONDS = 5
LAUNCHES = 5
CATCH_UP_SECONDS = 60


@dataclass
class Crowd:
    commands: int = 0
    lost: int = 0
    median: float = 0
    p99: float = 0
    mebibytes: float = 0
    lags: tuple = ()  # of the posts that went by the outbox
    untidied: int = 0
    throttled: int = 0
    flat_out: float = 0
    erasing: float = 0
    launch: float = 0
    launch_empty: float = 0
    database_mebibytes: float = 0


def _game(discord, number):
    """Of ten games, two are battles, one has 60 named units and the rest use counts."""
    channel = discord.channel(guild=(1 + number // GAMES_A_GUILD) << 22)
    place = number % GAMES_A_GUILD
    return Battle(discord, channel) if place < 2 else Campaign(discord, channel, zones=int(place == 2))


def _count(bot, rows):
    with closing(sqlite3.connect(bot.data / "picket.db")) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


async def _together(workers, queue, work):
    async def worker():
        while queue:
            await work(queue.popleft())

    await asyncio.gather(*(worker() for _ in range(workers)))


async def measure(folder, games, seconds):
    crowd, chance = Crowd(), random.Random(1)
    async with StandIn() as discord:
        played = [_game(discord, number) for number in range(games)]
        async with picket(discord, folder / "crowd") as bot:
            await _together(8, deque(played), lambda game: game.begin())
            await bot.stop()
            forget_old_cards(bot)
            assert _count(bot, "games WHERE live") == games
            crowd.database_mebibytes = (bot.data / "picket.db").stat().st_size / 2**20
            await _launches(crowd, discord, bot, picket(discord, folder / "empty"))

            await bot.start()
            await _flat_out(crowd, played, chance)
            crowd.erasing = await _erase(Campaign(discord))
            await bot.stop()
            forget_old_cards(bot)

            said = len(bot.output)
            await bot.start()
            await until(lambda: bot.output[said:].count("Ready as"))
            await _steady(crowd, discord, bot, played, seconds, chance)
            status = Path(f"/proc/{bot.process.pid}/status").read_text()  # noqa: ASYNC240
            crowd.mebibytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
            assert " ERROR " not in bot.output, bot.output
    return crowd


async def _launches(crowd, discord, full, empty):
    """Both are in the same guilds, and both start a game."""
    times = {full: [], empty: []}
    for _ in range(LAUNCHES):
        for bot, taken in times.items():
            game, began = Campaign(discord), time.perf_counter()
            async with bot:
                await public(game.move())
                taken.append(time.perf_counter() - began)
                await bot.stop()
    crowd.launch, crowd.launch_empty = map(median, times.values())


async def _steady(crowd, discord, bot, played, seconds, chance):
    """Send on a schedule, whether or not the earlier commands have been answered."""
    steps, throttled, calls = _count(bot, "steps"), discord.throttled, []
    resting = deque()  # A game waits for its reply, as its players would.
    began = time.perf_counter()
    for number in range(RATE * seconds):
        await asyncio.sleep(began + number / RATE - time.perf_counter())
        game = played.pop(chance.randrange(len(played)))
        if number % EXPIRED_ONE_IN == 0:
            discord.fail(game.channel, "callback", 404, 10062, times=1)
        elif game.may_go_on:
            resting.append(game)
        shown = discord.shown[game.channel.id]
        calls.append((len(shown), shown, await game.move()))
        if len(resting) > RATE:
            played.append(resting.popleft())
    # A bot that fell behind posts through the outbox, which is late but not lost.
    for _ in range(CATCH_UP_SECONDS):
        await asyncio.sleep(1)
        if all(shown[at:] for at, shown, _ in calls):
            break

    posts = [(call, shown[at]) for at, shown, call in calls if shown[at:] and step_of(shown[at])]
    crowd.commands = len(calls)
    crowd.lost = len(calls) - min(len(posts), _count(bot, "steps") - steps)
    # A reply that missed Discord's deadline counts as taking that long.
    taken = [call.took or DEADLINE_SECONDS for n, (_, _, call) in enumerate(calls) if n % EXPIRED_ONE_IN]
    crowd.median, crowd.p99 = median(taken), quantiles(taken, n=100)[-1]
    crowd.lags = sorted(post.at - call.sent for call, post in posts if call.took is None)
    crowd.untidied, crowd.throttled = _count(bot, "cards WHERE outdated"), discord.throttled - throttled


async def _erase(game):
    await game.begin()
    asked = await game.axis.slash("game forget")
    call = await game.allies.tap(asked, "Agree")
    erased = await asyncio.wait_for(call.reply, 60)
    assert "is erased" in erased.text, erased.text
    return erased.at - call.sent


async def _flat_out(crowd, played, chance):
    chance.shuffle(played)
    queue, answered, began = deque(played), 0, time.perf_counter()

    async def play(game):
        nonlocal answered
        again = game.may_go_on
        await public(game.move())
        answered += 1
        if time.perf_counter() - began > FLAT_OUT_SECONDS:
            queue.clear()
        elif again:
            queue.append(game)

    await _together(16, queue, play)
    crowd.flat_out = answered / (time.perf_counter() - began)
