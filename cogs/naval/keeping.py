"""/zone and /fleet: keeping the record of what is where."""

from typing import Literal

import discord
from discord import app_commands

from bot.naval.listing import ReadFleet
from bot.naval.recording import ClearZone, SetZone
from bot.naval.rules import Side
from bot.naval.unit_changes import ChangeUnit, Mission
from cogs.naval.options import WEATHER, WHOSE, ZONE, CompletingGroup, Weather, typed
from cogs.naval.zone_page import ShowZone

WHERE = "The zone it is in now, if the name alone does not tell"


@app_commands.guild_only()
class ZoneCommands(CompletingGroup, name="zone", description="What is on record for a sea zone"):
    @app_commands.command(description="Record either side's facts ahead of a search")
    @app_commands.describe(
        zone=ZONE,
        side=WHOSE,
        box="Sections with their air: 3, or 4, 3+cv7, 1+nav, or none",
        convoys="Convoy points in the zone",
        facedown="Units face down in section 0, escorts aside",
        weather=WEATHER,
        escorts="Units escorting the convoys",
        subs_held="Hold all SUBs back this impulse. With counts, also leave them out of box and facedown",
        surprised="The side is surprised this impulse, so its surprise total is 0",
        others_in_0="For the escort rule: section 0 has more than convoys and escorts",
    )
    async def set(
        self,
        interaction: discord.Interaction,
        zone: str,
        side: Side | None = None,
        box: str | None = None,
        convoys: int | None = None,
        facedown: int | None = None,
        weather: Weather | None = None,
        escorts: int | None = None,
        subs_held: bool | None = None,
        surprised: bool | None = None,
        others_in_0: bool | None = None,
    ) -> None:
        await self.desk.run(interaction, SetZone, **typed(interaction))

    @app_commands.command(description="See one zone's sea box, or a list of all zones")
    @app_commands.describe(zone="The sea zone (all if left out)", share="Post it for the whole channel")
    async def show(
        self, interaction: discord.Interaction, zone: str | None = None, share: bool = False
    ) -> None:
        await self.desk.run(interaction, ShowZone, zone=zone, share=share)

    @app_commands.command(description="Forget a zone's facts and fleets. Its rolls stand")
    @app_commands.describe(zone=ZONE, side="Only this side's facts (both if left out)")
    async def clear(self, interaction: discord.Interaction, zone: str, side: Side | None = None) -> None:
        await self.desk.run(interaction, ClearZone, zone=zone, side=side)


@app_commands.guild_only()
class FleetCommands(
    CompletingGroup, name="fleet", description="Named units, if you want Picket to track them"
):
    @app_commands.command(description="Paste or upload a side's units in a zone, check them, and confirm")
    @app_commands.describe(
        zone=ZONE,
        side=WHOSE,
        file="The list as text, .csv or .xlsx. Leave it out to paste one",
        text="A short list on one line, like Hood BB box 3; 3x SUB box 2; 13 CP",
    )
    async def set(
        self,
        interaction: discord.Interaction,
        zone: str,
        side: Side | None = None,
        file: discord.Attachment | None = None,
        text: str | None = None,
    ) -> None:
        await self.desk.run(interaction, ReadFleet, zone=zone, side=side, file=file, text=text)

    @app_commands.command(description="Change one named unit, move it to another zone, or take it out")
    @app_commands.describe(
        unit="The unit's name",
        zone=WHERE,
        section="Its section, 0 to 4",
        facing="Face up or face down",
        escort="Whether it escorts a convoy",
        def_sb="Whether it is marked for defensive shore bombardment",
        damaged="Whether it is damaged. A damaged CV gives no air bonus",
        plane_range="The range of a carrier's best plane",
        move_to="The zone it moves to",
        gone="It is sunk, aborted or back in port",
        side="Whose it is, if both sides have that name",
    )
    async def unit(
        self,
        interaction: discord.Interaction,
        unit: str,
        zone: str | None = None,
        section: int | None = None,
        facing: Literal["up", "down"] | None = None,
        escort: bool | None = None,
        def_sb: bool | None = None,
        damaged: bool | None = None,
        plane_range: int | None = None,
        move_to: str | None = None,
        gone: bool = False,
        side: Side | None = None,
    ) -> None:
        await self.desk.run(interaction, ChangeUnit, **typed(interaction))

    @app_commands.command(description="Send ships on a coastal mission. They end face down in section 0")
    @app_commands.describe(
        units="The ships, with commas between them",
        zone="The zone they are in, if their names do not tell",
        def_sb="Defensive shore bombardment: they go to section 0 when the enemy's impulse ends",
        side=WHOSE,
    )
    async def mission(
        self,
        interaction: discord.Interaction,
        units: str,
        zone: str | None = None,
        def_sb: bool = False,
        side: Side | None = None,
    ) -> None:
        await self.desk.run(interaction, Mission, **typed(interaction))
