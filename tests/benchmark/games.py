"""The games that are measured, built by typing at the real process."""

import asyncio
import sqlite3
from contextlib import closing
from itertools import cycle

from tests.process.playing import Cordon, Naval, exported
from tests.process.running import Bot

ZONES = (
    *("Faroes Gap", "North Sea", "Bay of Biscay", "North Atlantic", "Cape St Vincent"),
    *("Western Mediterranean", "Eastern Mediterranean", "Red Sea", "Arabian Sea", "Coral Sea"),
)
UNITS_A_ZONE = 60
SEARCHES_A_TURN = 24  # in each zone


def picket(discord, folder):
    """With its real waits. One user here types far faster than the limit allows."""
    return Bot(discord, folder, hurry=False, PICKET_MAX_COMMANDS="1000000", PICKET_MAX_GAMES="1000")


async def public(sending):
    call = await sending
    reply = await asyncio.wait_for(call.reply, 30)
    assert not reply.private, reply.text
    return call


def forget_old_cards(bot):
    """Building leaves more cards to tidy than months of play would, so take them as tidied."""
    with closing(sqlite3.connect(bot.data / "picket.db")) as database, database:
        database.execute("DELETE FROM cards WHERE outdated")


class Campaign(Naval):
    """With named units in its first `zones` zones, or else with counts."""

    @property
    def may_go_on(self):
        """Whether there will be a move after the next."""
        return not self._named or self._searches < SEARCHES_A_TURN

    def __init__(self, discord, channel=None, zones=0):
        super().__init__(discord, channel)
        self._named, self._zones, self._declared = ZONES[:zones], cycle(ZONES[: zones or 1]), None
        self._searches = 0

    async def begin(self):
        if not self._named:
            await public(self.move())
            await public(self.move())
            return
        await public(self.axis.type("naval start", side="axis", opponent=self.allies.user))
        await self._list_fleets()

    async def _list_fleets(self):
        for place, zone in zip("ABCDEFGHIJ", self._named, strict=False):
            for side, player in (("axis", self.axis), ("allies", self.allies)):
                ships = (f"{side}-{place}{n:02} CA box {1 + n % 4}" for n in range(UNITS_A_ZONE // 2))
                text = "\n".join([*ships, "13 CP"] if side == "allies" else ships)
                file = player.upload("fleet.txt", text.encode())
                preview = await player.slash("fleet set", zone=zone, side=side, file=file)
                await player.press(preview, "Confirm")
        await public(self.axis.type("naval impulse"))  # which waits for the last list to be posted

    def move(self):
        """Type the next command: a declaration, or the answer that resolves it."""
        if zone := self._declared:
            self._declared, self._searches = None, self._searches + 1
            return self.allies.type("search", zone=zone, flip=0) if self._named else self.answer(zone)
        self._declared = zone = next(self._zones)
        return self.axis.type("search", zone=zone, flip=1) if self._named else self.declare(zone)

    async def resolve(self, pause=0):
        """Play one search, and return the call that rolled. A new turn comes before the ships run out."""
        if self._searches >= SEARCHES_A_TURN * len(self._named):
            await self.new_turn()
        await public(self.move())
        await asyncio.sleep(pause)
        call = await public(self.move())
        assert "Axis rolled" in call.reply.result().text, call.reply.result().text
        return call

    async def new_turn(self):
        self._searches = 0
        await public(self.axis.type("naval turn"))
        await self._list_fleets()

    async def grow(self, events):
        """Play until the log has that many events, and return how many it has."""
        while (held := sum(len(step["events"]) for step in await exported(self))) < events:
            for _ in range((events - held) // 4 + 1):
                await self.resolve()
        return held


class Battle(Cordon):
    def __init__(self, discord, channel=None):
        super().__init__(discord, channel)
        self.hidden = list(range(1, 13))

    @property
    def may_go_on(self):
        return len(self.hidden) > 1

    def move(self):
        return self.attacker.type("spot", marker=self.hidden.pop(), team="recon", range="18")

    async def spot(self):
        call = await public(self.move())
        assert "rolled" in call.reply.result().text, call.reply.result().text
        return call
