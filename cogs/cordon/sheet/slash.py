"""/sheet."""

import asyncio
from collections.abc import Sequence

import discord
from discord import app_commands

from bot.cordon.sheet import Unfetched
from bot.core.records import Upload
from bot.core.refusals import Malformed
from bot.core.text import one_line, scrub
from cogs.cordon.sheet.routing import read, route
from cogs.kit.cog import DeskCog
from cogs.kit.inputs import upload_of


async def fetch(attachments: Sequence[discord.Attachment]) -> list[Upload | Unfetched]:
    """A photo too large to fetch must not cost him the sheet beside it."""

    async def one(attachment: discord.Attachment) -> Upload | Unfetched:
        try:
            return await upload_of(attachment)
        except Malformed as refusal:
            return Unfetched(one_line(attachment.filename), str(refusal))

    return await asyncio.gather(*map(one, attachments))


class SheetCommand(DeskCog):
    @app_commands.command(
        description="Cordon & Search: send your secret marker sheet, or see it. Only you see this"
    )
    @app_commands.describe(
        text="A short sheet, as in 1: Rifles; 2: fake. Leave both options out for a form with lines",
        file="The sheet or army list as .txt, .csv or .xlsx",
    )
    async def sheet(
        self,
        interaction: discord.Interaction,
        text: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        async with self.desk.serving(interaction) as reply:
            self.desk.admit(reply)
            files = await fetch([file] if file else [])
            sent = await read(scrub(text or ""), files, reply.cause) if text or file else None
            await route(self.desk, reply, sent)
