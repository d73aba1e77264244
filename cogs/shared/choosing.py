"""Which of a channel's games a shared command is for."""

from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands

from bot.core.commands import Command
from bot.core.ending import Stop
from bot.core.names import key
from bot.core.offers import Offer, Question
from bot.core.records import Json
from bot.core.refusals import Illegal, Malformed
from bot.core.seats import Join, Kick
from bot.core.text import listed, quoted
from bot.store.errors import StoreError
from bot.store.games import Address
from cogs.kit.buttons import MAX_CHOICES
from cogs.kit.desk import Desk
from cogs.kit.inputs import from_options
from cogs.kit.reply import Reply

GAME = "Which game, if this channel has more than one"
NO_GAME = "There is no game here. /search starts a naval game, and /cordon start a battle. /help has more."


async def run_shared(
    desk: Desk, interaction: discord.Interaction, command: type[Command], game: str | None, **options: Any
) -> None:
    async with desk.serving(interaction) as reply:
        parsed = command.parse(await from_options(options))
        await submit(
            desk, reply, await candidates(desk, reply, game, ended=parsed.after_end), lambda _: parsed
        )


async def candidates(desk: Desk, reply: Reply, game: str | None, *, ended: bool) -> list[Address]:
    """Return the live games that fit, or else the latest finished one if that will do."""
    channel = desk.place(reply, "").channel
    kinds = [kind for kind, front in desk.fronts.items() if not game or key(game) in (kind, key(front.title))]
    for live in (True, False):
        found = await desk.store.games.in_channel(channel, live=live)
        if found := [a for a in found if a.kind in kinds or str(a.game) == game]:
            if live or ended:
                return found if live else found[:1]
            raise Illegal("That game is over. /game log and /game export still show it.")
    if not kinds:
        raise Malformed(f"There is no game {quoted(game)} here. Choose {listed(desk.fronts, 'or')}.")
    raise Illegal(NO_GAME)


async def submit(desk: Desk, reply: Reply, games: list[Address], command: Callable[[str], Command]) -> None:
    """Run the command for a kind of game. Of two games, take the caller's own, or else ask."""
    if len(games) > 1:
        own = []
        for address in games:
            match = await desk.shelf.peek(address)
            if match and match.table.sides_of(reply.actor.id):
                own.append(address)
        # These are as likely to be for the other game, or too final for a guess.
        if len(own) != 1 or isinstance(command(own[0].kind), Join | Kick | Stop):
            offers = [Offer(a.kind, desk.fronts[a.kind].title, command(a.kind), game=a.game) for a in games]
            raise Question("This channel has more than one game. Which is that for?", *offers)
        games = own
    await desk.submit(reply, games[0], command(games[0].kind))


def fitting(desk: Desk, games: list[Address], values: Json) -> list[Address]:
    """Return the games whose correction has all of these options."""
    fit = [a for a in games if values.keys() <= desk.fronts[a.kind].correction.model_fields.keys()]
    if not fit:
        front = desk.fronts[games[0].kind]
        foreign = values.keys() - front.correction.model_fields.keys()
        raise Malformed(f"{front.title} has no {listed(sorted(foreign), 'or')} to correct. Leave that out.")
    return fit


async def complete_game(desk: Desk, interaction: discord.Interaction) -> list[app_commands.Choice[str]]:
    try:
        live = await desk.store.games.in_channel(interaction.channel_id or 0, live=True)
        ended = await desk.store.games.in_channel(interaction.channel_id or 0, live=False)
    except StoreError:
        return []
    named = [(desk.fronts[a.kind].title, a.kind) for a in live] + [
        (f"{desk.fronts[a.kind].title}, finished, begun {_begun(a)}", str(a.game)) for a in ended
    ]
    return [app_commands.Choice(name=name, value=value) for name, value in named[:MAX_CHOICES]]


def _begun(address: Address) -> str:
    return f"{discord.utils.snowflake_time(address.game):%Y-%m-%d %H:%M} UTC"
