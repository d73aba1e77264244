"""Telling players what was committed, and keeping a roll whose reply was lost from being made again."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bot.core.commands import Command
from bot.core.offers import Note, Offer, Question
from bot.core.text import lines
from bot.referee.match import Match
from bot.referee.referee import Order, Outcome, gist_of
from bot.store.errors import StoreError
from cogs.kit.message import render
from cogs.kit.reply import Reply

if TYPE_CHECKING:
    from cogs.kit.desk import Desk


def check_not_repeated(match: Match, order: Order) -> None:
    late = match.vault.late.get(order.actor.id)
    if late and order.note is None and late.gist == gist_of(order.command):
        raise Question(
            lines(
                "Your earlier command was rolled, though its reply was lost. I did not roll again:", late.text
            ),
            Offer("again", "This is a new attempt", order.command, order.side),
        )


async def show_lost_roll(desk: "Desk", reply: Reply, match: Match, *, secret: bool = False) -> bool:
    """A player who saw no reply types the command again: show the roll it made, and make no other."""
    rolled = [post.text for post in match.unsent if post.roller]
    if not rolled or reply.channel != match.address.channel:
        return False
    text = "I did not run that, because a roll had not been shown yet. Send it again if you still mean it."
    # Privately first: a public reply would show everyone the options of a command that was not run.
    await reply.private(render(lines(text, *rolled)))
    await _post(desk, reply, match, follow_up=not secret)
    return True


async def announce(desk: "Desk", reply: Reply, command: Command, outcome: Outcome) -> None:
    match, play, note = outcome.match, outcome.play, outcome.note
    if play.erase:
        await _erase(desk, reply, match)
        return
    desk.alarm.set(outcome.remind_at)
    if play.events:
        reply.afterwards.append(partial(desk.fronts[match.address.kind].after, desk, reply, outcome))
    aloud = bool(play.events) and not command.secret and reply.channel == match.address.channel
    if aloud and reply.claim():
        await desk.courier.through(reply, match)
        if note:
            await _show_after_commit(desk, reply, note, match)
        return
    await _show_after_commit(desk, reply, note or Note("Done."), match)
    if play.events:
        await _post(desk, reply, match, follow_up=aloud)


async def _show_after_commit(desk: "Desk", reply: Reply, note: Note, match: Match) -> None:
    try:
        await desk.show(reply, note, match.address, match)
    except StoreError:
        # Its buttons could not be kept, but "nothing changed" would now be untrue.
        await desk.show(reply, replace(note, offers=()), match.address, match)


async def _post(desk: "Desk", reply: Reply, match: Match, *, follow_up: bool) -> None:
    """Deliver the game's posts after a private reply."""
    if follow_up and not reply.lost:
        # A follow-up needs no permission, and is not among the 50 requests a second that a busy host lacks.
        await desk.courier.through(reply, match)
    elif not await desk.courier.to_channel(match, None if reply.lost else reply.actor.id):
        text = "It is saved, but I could not post in the game's channel. I will as soon as I can."
        await reply.private(render(text))


async def _erase(desk: "Desk", reply: Reply, match: Match) -> None:
    address = match.address
    cards = await desk.store.outbox.cards(address.game)
    clean = await desk.store.games.erase(address.game)
    desk.courier.sweeper.add(address.game, address.channel, cards)
    traces = "" if clean else " Its last traces leave the host's disk within a day."
    text = f"This {match.game.title} game is erased. Messages posted here and backups remain.{traces}"
    await (reply.public if reply.claim() else reply.private)(render(text))
