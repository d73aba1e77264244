"""Autocomplete, which discord.py runs without any of a command's checks: it sees the public table only."""

import logging
from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands

from bot.core.names import suggest
from bot.core.table import Table
from bot.store.errors import StoreError
from cogs.kit.buttons import MAX_CHOICES, label
from cogs.kit.desk import Desk
from cogs.kit.markdown import length

log = logging.getLogger(__name__)


async def table_here(desk: Desk, interaction: discord.Interaction, kind: str) -> Table[Any] | None:
    """Return the channel's live game. Read it before the next await."""
    try:
        address = await desk.shelf.live(interaction.channel_id or 0, kind)
        match = address and await desk.shelf.peek(address)
    except StoreError as error:
        log.warning("Autocomplete went without its game: %s", error)
        return None
    return match.table if match else None


def choices(typed: str, names: Iterable[str]) -> list[app_commands.Choice[str]]:
    """Return the best matches. A name too long to be a choice can still be typed."""
    fitting = [name for name in suggest(typed, names) if 0 < length(name) <= 100]
    return [app_commands.Choice(name=label(name, 100), value=name) for name in fitting[:MAX_CHOICES]]
