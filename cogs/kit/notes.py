"""Showing a private reply, and keeping what its buttons do so that they outlive a restart."""

from datetime import datetime
from functools import partial
from typing import Any

from bot.core.conduct import prompt_of
from bot.core.offers import Note, Offer
from bot.core.records import Record
from bot.core.table import Table
from bot.referee.match import Match
from bot.store.games import Address
from bot.store.private import Notes
from cogs.kit.buttons import on_card, on_note, rows_of
from cogs.kit.forms import Form
from cogs.kit.front import Screen
from cogs.kit.message import render
from cogs.kit.reply import Reply


class KeptNote(Record):
    owner: int
    place: Address  # its game is 0 if there was none
    topic: str | None
    prompt: int | None
    offers: tuple[Offer, ...]

    def outdated(self, table: Table[Any]) -> bool:
        return self.prompt is not None and self.prompt != _prompt(table, self.topic)


def _prompt(table: Table[Any], topic: str | None) -> int:
    return table.moved if topic is None else table.prompts.get(topic, 0)


async def show(
    notes: Notes, now: datetime, reply: Reply, note: Note, place: Address, match: Match | None
) -> None:
    screen = note if isinstance(note, Screen) else Screen(note.text, note.offers, note.topic, note.form_first)
    if screen.draw:
        reply.afterwards.append(partial(reply.attach, screen.draw))
    if screen.share and reply.claim():
        await reply.public(render(screen.text))
        return
    buttons: list[tuple[str, Offer]] = []
    if match:
        for topic in screen.live:
            buttons += on_card(match.table, topic, prompt_of(match.game, match.table, topic).offers)
    if note.offers:
        kept = KeptNote(
            owner=reply.actor.id,
            place=match.address if match else place._replace(game=0),
            topic=note.topic,
            prompt=_prompt(match.table, note.topic) if match else None,
            offers=note.offers,
        )
        number = reply.next_note()
        await notes.put(number, kept.place.game, kept.model_dump_json().encode(), now.timestamp())
        own = on_note(number, note.offers)
        if note.form_first and await reply.form(Form(*own[0])):
            return
        buttons += own
    await reply.private(render(note.text, rows=rows_of(buttons), files=screen.files))
