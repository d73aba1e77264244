"""Kills the bot at random moments of play, and checks what survived: python -m tests.process.kills"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from functools import partial
from itertools import count, cycle
from pathlib import Path

from bot.app import fronts
from bot.core.events import Step
from cogs.kit.markdown import to_markdown
from cogs.kit.telling import tell_all
from tests.process.playing import Cordon, Naval, exported, has_roll, step_of
from tests.process.running import PATIENCE_SECONDS, Bot, until
from tests.process.standin import StandIn


class Evening:
    """Players who type a command again whenever they saw no reply to it."""

    def __init__(self, discord, seed):
        self.discord, self.chance = discord, random.Random(seed)
        self.up, self.death = asyncio.Event(), asyncio.Future()
        self.playing = True
        self.attempts = {}  # each interaction's attempt, which is the same for a command and its retypings
        self.retyped = 0
        self._numbers = count()

    async def attempt(self, send):
        number = next(self._numbers)
        while True:
            await self.up.wait()
            death = self.death
            try:
                call = await send()
            except (KeyError, ConnectionError):  # The bot is offline, so the client sends nothing.
                await death
                continue
            self.attempts[str(call.id)] = number
            await asyncio.wait([call.reply, death], timeout=PATIENCE_SECONDS, return_when="FIRST_COMPLETED")
            if call.reply.done():
                assert "went wrong" not in call.reply.result().text
                return call.reply.result()
            assert death.done(), "A running bot did not answer."
            self.retyped += 1

    async def search(self, game):
        while self.playing:
            await self.attempt(game.declare)
            await self.attempt(game.answer)
            await self.attempt(lambda: game.allies.type("roll", dice="6d6", need=4))

    async def spot(self, game):
        markers = cycle(range(1, 101))
        while self.playing:
            await self.attempt(
                partial(game.attacker.type, "spot", marker=next(markers), team="recon", range="20")
            )
            await self.attempt(lambda: game.defender.type("roll", dice="2d6"))
            if self.chance.random() < 0.3:
                for player in (game.attacker, game.defender):
                    await self.attempt(partial(player.type, "cordon next"))

    async def kill(self, bot):
        self.up.set()
        await asyncio.sleep(self.chance.uniform(0.005, 0.15))
        self.up.clear()
        await bot.kill()
        await asyncio.sleep(0.02)  # for a request that was already on its way
        self.death.set_result(None)
        self.death = asyncio.Future()
        await bot.start()
        # The retyping comes sometimes before the outbox has drained, and sometimes after.
        await asyncio.sleep(self.chance.choice([0, 0.1]))

    async def check(self, game, front):
        shown = self.discord.shown[game.channel.id]
        # Any post that still waits goes out with no help from a player, and the export comes after it.
        stored = int((await game.exporter.slash("game status")).text.rpartition("Step ")[2].split()[0])
        await until(lambda: {step_of(message) for message in shown} >= set(range(1, stored + 1)))
        steps = await exported(game)
        for message in shown:
            if number := step_of(message):
                assert number <= len(steps), f"A shown step was lost: {message.text}"
                events = Step.model_validate(steps[number - 1]).events
                for line in to_markdown(tell_all(front, events)).split("\n"):
                    assert line.removeprefix("-# ") in message.text, f"A shown step changed: {message.text}"
        rolls = Counter(self.attempts[step["cause"]] for step in steps if has_roll(step))
        assert max(rolls.values()) == 1, "An attempt was rolled twice."
        repeats = sum(step_of(message) is not None for message in shown) - len(steps)
        free = sum(event["type"] == "free_rolled" for step in steps for event in step["events"])
        made = {f"{front.kind} rolls": len(rolls) - free, "free rolls": free}
        return Counter({"steps": len(steps), **made, "cards posted twice": repeats})


async def survive(folder, kills, seed):
    async with StandIn() as discord, Bot(discord, folder, PICKET_MAX_COMMANDS="1000000") as bot:
        evening, totals = Evening(discord, seed), Counter(kills=kills)
        # New games now and then, before the markers run out.
        for left in range(kills, 0, -10):
            seas, tables = [Naval(discord) for _ in range(2)], [Cordon(discord) for _ in range(2)]
            for table in tables:
                await table.begin(100)
            evening.playing = True
            async with asyncio.TaskGroup() as group:
                for play in (*map(evening.search, seas), *map(evening.spot, tables)):
                    group.create_task(play)
                for _ in range(min(left, 10)):
                    await evening.kill(bot)
                evening.playing = False
                evening.up.set()
            for games, kind in ((seas, "naval"), (tables, "cordon")):
                for game in games:
                    totals += await evening.check(game, fronts()[kind])
        assert " ERROR " not in bot.output, bot.output
    return totals + Counter({"commands retyped": evening.retyped})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        totals = asyncio.run(survive(Path(folder), arguments.kills, arguments.seed))
    print(", ".join(f"{number:,} {what}" for what, number in totals.items()))
    print("No shown result lost or changed, no attempt rolled twice, all posted, every export verifies.")


if __name__ == "__main__":
    main()
