"""/spot, /reveal and /bombard."""

import discord
from discord import app_commands

from bot.cordon.revealing import Because, BreakCover
from bot.cordon.shooting import Ammo, Bombard
from bot.cordon.spotting import Spot
from cogs.cordon import completing
from cogs.kit.cog import DeskCog
from cogs.kit.desk import Desk


class BattleCommands(DeskCog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.spot.autocomplete("marker")(completing.markers(desk, completing.hidden))
        self.spot.autocomplete("team")(completing.teams(desk, untried=True))
        self.spot.autocomplete("skill")(completing.skills)
        for command, option in ((self.reveal, "marker"), (self.reveal, "observer"), (self.bombard, "marker")):
            command.autocomplete(option)(completing.markers(desk, completing.on_table))

    @app_commands.command(description="Attacker: one of your teams tries to spot a hidden marker")
    @app_commands.guild_only()
    @app_commands.rename(range_="range", origin="from")
    @app_commands.describe(
        marker="The marker's number",
        team="A team's name, or a kind: recon, infantry, gun, tank, company-command, aircraft",
        range_='How far away the marker is, like 18, 18" or 45cm',
        skill="If not the company's: conscript, trained, veteran, or 2+ to 5+",
        recon="Whether the team can use the recon rules, if its kind does not say",
        origin="Instead of the range: where the team stands, like 20,30",
    )
    async def spot(
        self,
        interaction: discord.Interaction,
        marker: int,
        team: str,
        range_: str | None = None,
        skill: str | None = None,
        recon: bool | None = None,
        origin: str | None = None,
    ) -> None:
        await self.desk.run(
            interaction, Spot, marker=marker, team=team, range=range_, skill=skill, recon=recon, origin=origin
        )

    @app_commands.command(description="Defender: a platoon fires or moves, which reveals it if it is hidden")
    @app_commands.guild_only()
    @app_commands.describe(
        marker="The platoon's marker. For a barrage, the battery's",
        because="What it does",
        observer="For a barrage: the observer's marker, which stays secret",
    )
    async def reveal(
        self, interaction: discord.Interaction, marker: int, because: Because, observer: int | None = None
    ) -> None:
        await self.desk.run(interaction, BreakCover, marker=marker, because=because, observer=observer)

    @app_commands.command(description="Attacker: your artillery or mortars fire at a marker")
    @app_commands.guild_only()
    @app_commands.describe(marker="The marker's number", ammo="Only smoke may be fired at a hidden marker")
    async def bombard(self, interaction: discord.Interaction, marker: int, ammo: Ammo) -> None:
        await self.desk.run(interaction, Bombard, marker=marker, ammo=ammo)
