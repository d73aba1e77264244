"""/search, /intercept, /port-attack and /odds."""

import discord
from discord import app_commands

from bot.naval.combat import Intercept, PortAttack
from bot.naval.rules import Side
from bot.naval.search import Search
from cogs.kit.cog import DeskCog
from cogs.kit.desk import Desk
from cogs.naval.odds_page import ShowOdds
from cogs.naval.options import FLIPPING, SCENE, SIDE, Weather, complete, typed


class Searching(DeskCog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        complete(desk, list(self.walk_app_commands()))

    @app_commands.command(description="Declare a naval search, or answer one and roll both dice")
    @app_commands.guild_only()
    @app_commands.describe(**FLIPPING)
    async def search(
        self,
        interaction: discord.Interaction,
        zone: str,
        flip: int | None = None,
        side: Side | None = None,
        box: str | None = None,
        my_convoys: int | None = None,
        enemy_convoys: int | None = None,
        my_facedown: int | None = None,
        enemy_facedown: int | None = None,
        weather: Weather | None = None,
        units: str | None = None,
    ) -> None:
        await self.desk.run(interaction, Search, **typed(interaction))

    @app_commands.command(description="Try to intercept a moving force. Only you flip and roll")
    @app_commands.guild_only()
    @app_commands.describe(**FLIPPING)
    async def intercept(
        self,
        interaction: discord.Interaction,
        zone: str,
        flip: int | None = None,
        side: Side | None = None,
        box: str | None = None,
        my_convoys: int | None = None,
        enemy_convoys: int | None = None,
        my_facedown: int | None = None,
        enemy_facedown: int | None = None,
        weather: Weather | None = None,
        units: str | None = None,
    ) -> None:
        await self.desk.run(interaction, Intercept, **typed(interaction))

    @app_commands.command(name="port-attack", description="Roll a plain d10 for each side in a port attack")
    @app_commands.guild_only()
    @app_commands.describe(port="The port that you attack", side=SIDE)
    async def port_attack(
        self, interaction: discord.Interaction, port: str, side: Side | None = None
    ) -> None:
        await self.desk.run(interaction, PortAttack, port=port, side=side)

    @app_commands.command(description="Privately: your exact chances for each number of flips")
    @app_commands.guild_only()
    @app_commands.describe(
        **SCENE,
        enemy_box="The enemy's sections with their air",
        enemy_flip="How many units the enemy flips (what they declared, or else none)",
        intercept="Work out an interception instead of a search",
    )
    async def odds(
        self,
        interaction: discord.Interaction,
        zone: str,
        side: Side | None = None,
        box: str | None = None,
        enemy_box: str | None = None,
        my_convoys: int | None = None,
        enemy_convoys: int | None = None,
        my_facedown: int | None = None,
        enemy_facedown: int | None = None,
        weather: Weather | None = None,
        enemy_flip: int | None = None,
        intercept: bool = False,
    ) -> None:
        await self.desk.run(interaction, ShowOdds, **typed(interaction))
