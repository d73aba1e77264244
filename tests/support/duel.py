"""A third game, as small as one can be: each side in turn shoots with a d6. It tests the shared machinery."""

from typing import ClassVar

import discord
from discord import app_commands
from pydantic import BaseModel
from pydantic import Field as Limits

from bot.core.commands import Command
from bot.core.consent import require_consent
from bot.core.dice import Die
from bot.core.events import GameEvent
from bot.core.offers import Field, Note, Offer, Prompt
from bot.core.refusals import Broken, Illegal
from bot.core.seats import act_for, own_side, seated_side
from bot.core.text import bold
from cogs.kit.cog import DeskCog
from cogs.kit.front import Front


class Duel(BaseModel):
    aiming: str | None = None
    need: int = 4
    last: Die | None = None


class Aimed(GameEvent, tag="duel.aimed"):
    side: str
    cry: str

    def apply(self, state):
        state.aiming = self.side


class Shot(GameEvent, tag="duel.shot"):
    die: Die
    need: int
    hit: bool

    def apply(self, state):
        state.aiming, state.last = None, self.die

    def audit(self, table):
        if self.hit != (self.die.face >= self.need):
            raise Broken("the shot does not follow from its die.")


class Aim(Command, tag="duel.aim"):
    kind: ClassVar = "duel"
    opens: ClassVar = True
    side: str | None = None
    cry: str = ""

    def decide(self, play):
        side = own_side(play, self.side)
        if play.state.aiming:
            raise Illegal("Somebody is already aiming.")
        play.record(Aimed(side=side, cry=self.cry))


class Stand(Command, tag="duel.stand"):
    kind: ClassVar = "duel"
    need: int = Limits(default=4, ge=2, le=6)

    def decide(self, play):
        if not play.state.aiming:
            raise Illegal("Nobody is aiming.")
        act_for(play, play.table.other(play.state.aiming))
        [die] = play.roll("shot", 6, side=play.state.aiming)
        play.record(Shot(die=die, need=self.need, hit=die.face >= self.need))


class Correct(Command, tag="duel.correct"):
    kind: ClassVar = "duel"
    flip: int

    def decide(self, play):
        seated_side(play)
        require_consent(play, f"make it {self.flip}+", topic="")
        play.record(Shot(die=play.state.last, need=self.flip, hit=play.state.last.face >= self.flip))


class DuelFront(Front[Duel]):
    kind = "duel"
    title = "Duel"
    sides = {"north": "the North", "south": "the South"}
    state = Duel
    correction = Correct
    help = {}

    def prompt(self, table, topic):
        if not table.state.aiming:
            return Prompt(offers=(Offer("aim", "Aim", Aim()),))
        target = table.other(table.state.aiming)
        cover = Offer("cover", "Take cover…", Stand.partial(), target, form=(Field("need", "Score needed"),))
        return Prompt("Stand or take cover.", (target,), (Offer("stand", "Stand", Stand(), target), cover))

    def invitation(self, command):
        return Note("There is no duel here.", (Offer("start", "Start one", Aim()),))

    def tell(self, event):
        if isinstance(event, Aimed):
            return f"{self.sides[event.side]} aims.\n{event.cry}"
        return bold(f"needs {event.need}+, rolled {event.die.face}")

    def status(self, play):
        return Note("")


class DuelCommands(DeskCog):
    @app_commands.command(description="Take aim")
    async def aim(self, interaction: discord.Interaction, side: str | None = None, cry: str | None = None):
        await self.desk.run(interaction, Aim, side=side, cry=cry)

    @app_commands.command(description="Be shot at")
    async def stand(self, interaction: discord.Interaction, need: int | None = None):
        await self.desk.run(interaction, Stand, need=need)


FRONT = DuelFront()
COGS = (DuelCommands,)
