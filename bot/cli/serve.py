"""Bare `picket`: runs the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress

import aiohttp
import discord
import typer

from bot import __version__
from bot.app import Picket
from bot.cli.host import GET_A_TOKEN, MISCONFIGURED, fail
from bot.logs import log_to_stderr
from bot.settings import Settings
from bot.store.database import Database, Folder
from cogs.kit.reply import why

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
)
_BAD_TOKEN = f"Discord refused DISCORD_TOKEN: it is mistyped, or has been reset. {GET_A_TOKEN}"
_CLOSE_CODES = {
    4004: _BAD_TOKEN,
    4010: "Discord refused that number of shards. Change PICKET_SHARDS.",
    4011: "The bot is in too many servers for its shards. Set PICKET_SHARDS to one for each 1,000 servers.",
}


def serve(settings: Settings, token: str) -> None:
    log_to_stderr(settings.log_level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    # Held from the check to the exit, so that a second process never gets as far as logging in.
    lock = Folder(settings.data_dir).claim()
    try:
        asyncio.run(_until_stopped(settings, token))
    except discord.LoginFailure:
        fail(_BAD_TOKEN, MISCONFIGURED)
    except discord.ConnectionClosed as error:
        if error.code in _CLOSE_CODES:
            fail(_CLOSE_CODES[error.code], MISCONFIGURED)
        fail(f"Discord closed the connection (code {error.code}). Start Picket again in a few minutes.")
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError, ConnectionError) as error:
        fail(
            f"Discord cannot be reached ({why(error)}). Check this machine's connection and "
            "https://discordstatus.com, then start Picket again."
        )
    finally:
        lock.release()


async def _until_stopped(settings: Settings, token: str) -> None:
    bot, loop = Picket(settings), asyncio.get_running_loop()
    running = asyncio.create_task(_run(bot, token))
    # Not loop.add_signal_handler, which Windows lacks. SIGBREAK is its Ctrl-Break.
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: running.done() or loop.call_soon_threadsafe(running.cancel))
    try:
        with suppress(asyncio.CancelledError):
            await running
    finally:
        await bot.close()
    log.info("Stopped. Every game is saved.")


async def _run(bot: Picket, token: str) -> None:
    folder = Folder(bot.settings.data_dir)
    # Discord resets a token that logs in too often, so bad data must fail first.
    await (await Database.open(folder, bot.settings.key_text)).close()
    log.info("Picket %s, with its data in %s", __version__, folder.path)

    @bot.listen()
    async def on_ready() -> None:
        log.info("Ready as %s. Servers: %d. Shards: %d.", bot.user, len(bot.guilds), len(bot.shards))

    await bot.login(token)
    link = discord.utils.oauth_url(bot.application_id or 0, permissions=PERMISSIONS)
    typer.echo(f"Invite Picket to a server: {link}")
    # What exists by now lasts as long as the process, so the collector need not walk it again.
    gc.freeze()
    gc.set_threshold(5000)
    await bot.connect()
