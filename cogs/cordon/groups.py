"""/cordon and /force."""

from typing import Literal

import discord
from discord import app_commands

from bot.cordon.ending import CallTime, Claim, Concede
from bot.cordon.force import ReadForce
from bot.cordon.losses import Lose
from bot.cordon.objectives import PlaceObjective
from bot.cordon.rules import Company, Side
from bot.cordon.shooting import Action, TeamAct
from bot.cordon.starting import Start
from bot.cordon.turns import Next
from cogs.cordon import completing
from cogs.cordon.mapping import ShowMap
from cogs.kit.cog import DeskGroup
from cogs.kit.desk import Desk

LOST = "How many platoons the winner lost. Left out, you are asked to confirm those recorded"


@app_commands.guild_only()
class CordonCommands(DeskGroup, name="cordon", description="Run a Flames of War Cordon & Search battle"):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.start.autocomplete("skill")(completing.skills)
        self.lost.autocomplete("marker")(completing.markers(desk, completing.deployed))

    @app_commands.command(description="Start a battle in this channel")
    @app_commands.describe(
        opponent="Who you are playing. Name yourself to practise",
        role="Your role. Left out, Defensive Battle decides",
        skill="The attacking company's: conscript, trained, veteran, or 2+ to 5+",
        company="Your company's type, for Defensive Battle",
        unit="What distances are measured in (inches if left out)",
        table="The table's size, like 72x48 or 6x4ft (which it is if left out)",
        fakes="An agreed number of fake markers, in place of one for each four platoons",
        approve="Whether the defender must approve every try at spotting",
    )
    async def start(
        self,
        interaction: discord.Interaction,
        opponent: discord.User,
        role: Side | None = None,
        skill: str | None = None,
        company: Company | None = None,
        unit: Literal["inches", "centimetres"] | None = None,
        table: str | None = None,
        fakes: int | None = None,
        approve: bool | None = None,
    ) -> None:
        terms = {"unit": unit, "table": table, "fakes": fakes, "approve": approve}
        await self.desk.run(
            interaction, Start, opponent=opponent, role=role, skill=skill, company=company, **terms
        )

    @app_commands.command(description="End the reconnaissance round, or your own turn")
    async def next(self, interaction: discord.Interaction) -> None:
        await self.desk.run(interaction, Next)

    @app_commands.command(description="Say where your objective is, to have it checked and drawn")
    @app_commands.describe(
        position="x,y: across from the left corner of the attacker's edge, then toward the defender"
    )
    async def objective(self, interaction: discord.Interaction, position: str | None = None) -> None:
        await self.desk.run(interaction, PlaceObjective, position=position)

    @app_commands.command(description="Draw the table, for your eyes only")
    @app_commands.describe(share="Post the public map in the channel instead. It names no hidden marker")
    async def map(self, interaction: discord.Interaction, share: bool | None = None) -> None:
        desk = self.desk
        async with desk.serving(interaction) as reply:
            place = desk.place(reply, "cordon")
            if not await desk.shelf.live(place.channel, place.kind):
                # Players like to look at the table once the whole sheet is open.
                finished = await desk.store.games.in_channel(place.channel, live=False)
                place = next((address for address in finished if address.kind == place.kind), place)
            await desk.submit(reply, place, ShowMap(share=bool(share)))

    @app_commands.command(description="Record a destroyed platoon. The enemy's needs their yes")
    @app_commands.describe(
        marker="A defending platoon's marker",
        platoon="An attacking platoon's name",
        side="Whose platoon it was, if you give neither",
    )
    async def lost(
        self,
        interaction: discord.Interaction,
        marker: int | None = None,
        platoon: str | None = None,
        side: Side | None = None,
    ) -> None:
        await self.desk.run(interaction, Lose, marker=marker, platoon=platoon, side=side)

    @app_commands.command(description="Attacker: you began turn 3 or later holding an objective")
    @app_commands.describe(lost=LOST)
    async def claim(self, interaction: discord.Interaction, lost: int | None = None) -> None:
        await self.desk.run(interaction, Claim, lost=lost)

    @app_commands.command(description="Call time, which ends the battle once the other side agrees")
    @app_commands.describe(held="Whether the attacker holds an objective", lost=LOST)
    async def time(
        self, interaction: discord.Interaction, held: bool | None = None, lost: int | None = None
    ) -> None:
        await self.desk.run(interaction, CallTime, held=held, lost=lost)

    @app_commands.command(description="Give up the battle, or report that your company has broken")
    @app_commands.describe(broken="Whether it is because your company has broken", lost=LOST)
    async def concede(
        self, interaction: discord.Interaction, broken: bool | None = None, lost: int | None = None
    ) -> None:
        await self.desk.run(interaction, Concede, broken=broken, lost=lost)


@app_commands.guild_only()
class ForceCommands(DeskGroup, name="force", description="The attacker's teams in Cordon & Search"):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.team.autocomplete("team")(completing.teams(desk, untried=False))
        self.team.autocomplete("marker")(completing.markers(desk, completing.deployed))

    @app_commands.command(description="Attacker: list your teams with their kind and skill. It is optional")
    @app_commands.describe(
        text="Teams divided by semicolons, like Stuart (recon); 3x Sherman (tank). Left out, a form opens",
        file="The list as a text, .csv or .xlsx file",
    )
    async def set(
        self,
        interaction: discord.Interaction,
        text: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        await self.desk.run(interaction, ReadForce, text=text, file=file)

    @app_commands.command(
        description="Attacker: record what a team does. One that tried to spot may be refused"
    )
    @app_commands.describe(
        team="A team's name, or a kind",
        action="What it does",
        marker="The marker that it shoots at or assaults",
    )
    async def team(
        self, interaction: discord.Interaction, team: str, action: Action, marker: int | None = None
    ) -> None:
        await self.desk.run(interaction, TeamAct, team=team, action=action, marker=marker)
