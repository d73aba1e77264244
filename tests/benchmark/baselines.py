"""The bots that Picket is measured against. BASELINE is `bare` or `dice`."""

import asyncio
import os

import aiosqlite
import d20
import discord

from tests.process.launch import point_at_stand_in


async def main():
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    tree = discord.app_commands.CommandTree(client)

    async def bare(interaction: discord.Interaction, dice: str):
        await interaction.response.send_message(dice)

    async def roll_and_commit(interaction: discord.Interaction, dice: str):
        result = str(d20.roll(dice))
        await database.execute("INSERT INTO rolls VALUES (?, ?)", (interaction.id, result))
        await database.commit()
        await interaction.response.send_message(result)

    tree.command(name="roll")({"bare": bare, "dice": roll_and_commit}[os.environ["BASELINE"]])
    async with aiosqlite.connect("rolls.db") as database, client:
        await database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE rolls (id INTEGER PRIMARY KEY, result TEXT);"
        )
        await client.start(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    point_at_stand_in()
    asyncio.run(main())
