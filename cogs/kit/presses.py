"""Buttons, selects and forms. An id is trusted for nothing: the offer is looked up again."""

from typing import Any

import discord

from bot.core.conduct import prompt_of
from bot.core.offers import Note, Offer
from bot.core.refusals import Refusal, Stale
from bot.core.seats import check_may_act
from bot.referee.match import Match
from bot.referee.referee import Order
from bot.store.games import Address
from cogs.kit.announcing import show_lost_roll
from cogs.kit.buttons import CardButton, NoteButton, read_id
from cogs.kit.desk import Desk
from cogs.kit.forms import Form, again
from cogs.kit.inputs import from_offer
from cogs.kit.notes import KeptNote
from cogs.kit.reply import Reply


class Press:
    def __init__(self, desk: Desk, reply: Reply, interaction: discord.Interaction) -> None:
        self._desk, self._reply, self._interaction = desk, reply, interaction
        data: Any = interaction.data
        self._id: str = data["custom_id"]
        self._filled = interaction.type is discord.InteractionType.modal_submit

    async def serve(self) -> None:
        match read_id(self._id):
            case CardButton() as button:
                await self._on_card(button)
            case NoteButton() as button:
                await self._on_note(button)
            case _:
                raise Stale

    async def _on_card(self, button: CardButton) -> None:
        desk = self._desk
        address = await desk.shelf.find(button.game)
        if address is None or address.channel != self._reply.channel:
            raise Stale
        async with desk.hold(self._reply, address) as match:
            if match is None or button.topic >= len(match.table.prompts):
                raise Stale
            topic = list(match.table.prompts)[button.topic]
            offer = _offered(prompt_of(match.game, match.table, topic).offers, button.key)
            if offer and (offer.steady or match.table.prompts[topic] == button.prompt):
                await self._take(offer, address, match, topic)
            elif not await show_lost_roll(desk, self._reply, match):
                raise Stale

    async def _on_note(self, button: NoteButton) -> None:
        desk, reply = self._desk, self._reply
        note = await self._note(button.note)
        offer = note and _offered(note.offers, button.key)
        place = note and offer and (await desk.shelf.find(offer.game) if offer.game else note.place)
        if not (note and offer and place):
            raise Stale
        # Only a private message can be replaced; a form opened by a slash command has none.
        message = self._interaction.message
        reply.replaces = message is not None and (message.flags.ephemeral or reply.guild is None)
        async with desk.hold(reply, place) as match:
            # A doubled press has waited for the lock while the first used the note up.
            if await self._note(button.note) and not (
                match and not (offer.steady or offer.game) and note.outdated(match.table)
            ):
                await self._take(offer, place, match, note.topic, button.note)
            elif not (match and await show_lost_roll(desk, reply, match)):
                raise Stale

    async def _note(self, number: int) -> KeptNote | None:
        stored = await self._desk.store.notes.get(number)
        note = stored and KeptNote.model_validate_json(stored)
        return note if note and note.owner == self._reply.actor.id else None

    async def _take(
        self, offer: Offer, place: Address, match: Match | None, topic: str | None, note: int | None = None
    ) -> None:
        desk, reply = self._desk, self._reply
        if offer.form and not self._filled:
            if match and offer.side and not match.table.ended:
                try:
                    check_may_act(match.game, match.table, reply.actor.id, offer.side)
                except Refusal as refusal:
                    await desk.refuse(reply, refusal, place, match)
                    return
            if not await reply.form(Form(self._id, offer)):
                await desk.show(
                    reply, Note("That took a moment. Press it again.", (offer,), topic), place, match
                )
            return
        values = await from_offer(self._interaction, offer)
        retry = Note("", (again(offer, values),), topic) if offer.form else None
        try:
            command = offer.command.completed(values)
        except Refusal as refusal:
            await desk.refuse(reply, refusal, place, match, retry)
            return
        await desk.perform(
            reply, place, match, Order(command, reply.actor, reply.cause, side=offer.side, note=note), retry
        )


def _offered(offers: tuple[Offer, ...], key: str) -> Offer | None:
    return next((offer for offer in offers if offer.key == key), None)
