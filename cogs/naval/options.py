"""What the naval slash commands share: the descriptions of their options, and autocomplete."""

from typing import Any, Literal

import discord
from discord import app_commands

from bot.core.names import key, suggest
from bot.naval.fleet import Unit, why_not
from bot.naval.rules import SIDES
from bot.naval.state import Campaign
from bot.naval.zones import known_zone, zone_names
from cogs.kit.buttons import MAX_CHOICES
from cogs.kit.cog import DeskGroup
from cogs.kit.completing import choices, table_here
from cogs.kit.desk import Desk
from cogs.kit.markdown import length

Weather = Literal["fine", "rain", "storm", "snow", "blizzard"]
Choices = list[app_commands.Choice[str]]

ZONE = "The sea zone, like Faroes Gap"
SIDE = "The side you play, if Picket cannot tell"
WHOSE = "Whose they are (yours if left out)"
BOX = "Your sections with their air: 3, or 4, 3+cv7, 1+nav"
WEATHER = "The weather in the zone (fine is assumed)"
SCENE = {
    "zone": ZONE,
    "side": SIDE,
    "box": BOX,
    "my_convoys": "Your convoy points in the zone",
    "enemy_convoys": "The enemy's convoy points in the zone",
    "my_facedown": "Your units already face down in section 0, escorts aside",
    "enemy_facedown": "The enemy's units already face down in section 0, escorts aside",
    "weather": WEATHER,
}
FLIPPING = SCENE | {
    "flip": "How many units you turn face down. Leave it out to see what each number buys",
    "units": "With a named fleet: the units to flip, with commas between them",
}


def typed(interaction: discord.Interaction) -> dict[str, Any]:
    """Return the options that were given, for a command whose fields have their names."""
    return dict(iter(interaction.namespace))


def complete(desk: Desk, commands: list[Any]) -> None:
    """Give every zone and unit option of these commands its autocomplete."""

    async def zones(interaction: discord.Interaction, current: str) -> Choices:
        table = await table_here(desk, interaction, "naval")
        state = table.state if table else Campaign()
        exact = known_zone(state, current)
        return choices(exact.name if exact else current, zone_names(state))

    async def unit(interaction: discord.Interaction, current: str) -> Choices:
        return choices(current, (unit.name for unit in await _units(desk, interaction)))

    async def units(interaction: discord.Interaction, current: str) -> Choices:
        *before, last = (name.strip() for name in current.split(","))
        taken = set(map(key, before))
        names = (unit.name for unit in await _units(desk, interaction) if key(unit.name) not in taken)
        lists = (", ".join([*before, name]) for name in suggest(last, names))
        return [app_commands.Choice(name=one, value=one) for one in lists if length(one) <= 100][:MAX_CHOICES]

    for command in commands:
        for option in command.parameters if isinstance(command, app_commands.Command) else ():
            if source := {"zone": zones, "move_to": zones, "unit": unit, "units": units}.get(option.name):
                command.autocomplete(option.name)(source)


class CompletingGroup(DeskGroup):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        complete(desk, list(self.walk_app_commands()))


async def _units(desk: Desk, interaction: discord.Interaction) -> list[Unit]:
    """Return the caller's units in the zone typed so far: for a search, only those that can flip."""
    table, options = await table_here(desk, interaction, "naval"), interaction.namespace
    if not table:
        return []
    state: Campaign = table.state
    sides = [options.side] if options.side else table.sides_of(interaction.user.id) or SIDES
    zones = [known_zone(state, options.zone)] if options.zone else state.zones.values()
    flipping = getattr(interaction.command, "name", "") in ("search", "intercept")
    return [
        unit
        for zone in filter(None, zones)
        for force in (zone.scene.of(side) for side in SIDES if side in sides)
        for unit in force.fleet
        if not flipping
        or not why_not(unit, zone.scene.weather, subs_held=bool(force.subs_held), starting=not zone.declared)
    ]
