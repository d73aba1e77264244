"""Where a sheet goes: to the game that waits for it, to the one he picks, or into his draft."""

import asyncio
from collections.abc import Sequence

from bot.cordon.sheet import Sent, Unfetched, read_sent
from bot.core.offers import Choice, Field, Note, Offer
from bot.core.records import Upload
from bot.core.refusals import Illegal
from bot.core.text import bold, lines
from cogs.cordon.sheet import wording
from cogs.cordon.sheet.commands import OpenSheet, PreviewSheet
from cogs.cordon.sheet.forms import as_file, sheet_form
from cogs.cordon.sheet.games import Battle, battle_at, battles_of, settled_in
from cogs.cordon.sheet.offering import show_draft_in
from cogs.cordon.sheet.pending import Pending
from cogs.cordon.sheet.rows import Draft
from cogs.kit.buttons import MAX_CHOICES
from cogs.kit.desk import Desk
from cogs.kit.errand import Errand
from cogs.kit.front import Screen
from cogs.kit.reply import Reply


async def read(text: str, files: Sequence[Upload | Unfetched], cause: int, message: int = 0) -> Sent:
    sent = await asyncio.to_thread(read_sent, text, files)
    return sent.but(cause=cause, message=message)


async def route(desk: Desk, reply: Reply, sent: Sent | None, page: int = 0) -> None:
    """Take a sheet where it belongs, or with None show the one that he has."""
    battles = await battles_of(desk, reply.actor.id, reply.guild)
    waiting = [battle for battle in battles if battle.waiting]
    here = await settled_in(desk, reply.channel) if reply.guild and reply.channel else None
    if own := await battle_at(desk, here, reply.actor.id):
        battles = waiting = [own]
    elif here and not waiting:
        await desk.submit(reply, here, OpenSheet())  # which says why it is not for him
        return
    if sent and (not sent.reading.markers or await _only_adds(desk, reply, sent, waiting)):
        await _turn_down(desk, reply, sent, battles)
        return
    if sent and sent.message:
        # An edited DM goes where it went before.
        waiting = [b for b in waiting if b.pending and b.pending.sent.message == sent.message] or waiting
    games = waiting if sent else waiting or battles
    if len(games) > 1:
        await desk.show(reply, _which(desk, games, sent, page))
    elif games:
        await _enter(desk, reply, games[0], sent)
    elif sent and battles:
        await desk.show(reply, _already_locked(desk, battles, sent))
    else:
        await _draft(desk, reply, sent)


async def _only_adds(desk: Desk, reply: Reply, sent: Sent, waiting: Sequence[Battle]) -> bool:
    if not sent.afterthought:
        return False
    earlier: list[Pending | Draft | None] = [battle.pending for battle in waiting]
    earlier = earlier or [await Draft.of(desk, reply.actor.id)]
    return any(sheet and sheet.sent.message != sent.message for sheet in earlier)


async def _enter(desk: Desk, reply: Reply, battle: Battle, sent: Sent | None) -> None:
    if sent:
        await desk.submit(reply, battle.address, PreviewSheet(sent=sent))
    elif battle.pending or not battle.waiting or not await show_draft_in(desk, reply, battle.address):
        await desk.submit(reply, battle.address, OpenSheet())


async def _turn_down(desk: Desk, reply: Reply, sent: Sent, battles: Sequence[Battle]) -> None:
    waiting = [battle for battle in battles if battle.waiting]
    if any(battle.pending for battle in waiting):
        state, has_one = "Your sheet is not locked yet. Press My sheet to change it or lock it.", True
    elif waiting:
        state, has_one = "", False
    elif battles:
        state, has_one = "Your sheet is locked. Play goes on in the game's channel.", True
    else:
        state = f"No game is waiting for your sheet. {wording.START}. /help has the rest."
        has_one = await Draft.of(desk, reply.actor.id) is not None
    offers = [Offer("mine", "My sheet", ShowSheet())] if has_one else []
    if (waiting or not battles) and not (has_one and (sent.reading.chat or sent.afterthought)):
        offers.append(sheet_form(SendSheet.partial(), sent.text))
    await desk.show(
        reply, Note(wording.paragraphs(wording.no_sheet(sent, explain=not has_one), state), tuple(offers))
    )


def _which(desk: Desk, games: Sequence[Battle], sent: Sent | None, page: int) -> Note:
    pages = [games[start : start + MAX_CHOICES] for start in range(0, len(games), MAX_CHOICES)]
    page %= len(pages)
    choices = tuple(Choice(str(b.address.game), desk.where(b.address), b.opponent) for b in pages[page])
    pick = Field("game", "Game", "pick", required=True, choices=choices)
    offers = [Offer("game", "Choose the game", PickGame.partial(sent=sent), pick=pick)]
    text = f"You defend in {len(games)} games. Which sheet do you want?"
    if sent:
        text = f"{len(games)} games are waiting for your sheet. Which is this one for?"
    if pages[1:]:
        offers.append(Offer("more", "More games", ShowSheet(sent=sent, page=page + 1)))
        text += f" This is page {page + 1} of {len(pages)}, newest first."
    return Note(text, tuple(offers))


def _already_locked(desk: Desk, battles: Sequence[Battle], sent: Sent) -> Note:
    text = lines(
        bold("Your sheet is locked, so nothing changed"),
        *(f"• {desk.where(battle.address)}, {battle.opponent}" for battle in battles),
        "If this one is for another game, I can keep it until that game starts.",
    )
    return Note(
        text, (Offer("mine", "My sheet", ShowSheet()), Offer("keep", "Keep as a draft", KeepDraft(sent=sent)))
    )


async def _draft(desk: Desk, reply: Reply, sent: Sent | None) -> None:
    earlier = await Draft.of(desk, reply.actor.id)
    none = f"No game {'in this server ' if reply.guild else ''}is waiting for your sheet"
    if sent:
        await Draft(sent=sent).save(desk, reply.actor.id)
        head = lines(
            bold(f"{none}, so I kept it as a draft"), "It replaces your earlier draft." if earlier else ""
        )
    elif earlier:
        sent, head = earlier.sent, bold(f"{none}. This is your draft")
    else:
        text = f"{none}. {wording.START}, or send the sheet now and I will keep it as a draft."
        await desk.show(reply, Note(text, (sheet_form(SendSheet.partial()),)))
        return
    offers = (
        sheet_form(SendSheet.partial(), sent.text),
        Offer("discard", "Discard", Discard(cause=sent.cause), tone="danger"),
    )
    await desk.show(reply, Screen(wording.draft(sent, head), offers, files=as_file(sent.text)))


class ShowSheet(Errand, tag="cordon.sheet.show"):
    sent: Sent | None = None
    page: int = 0

    async def run(self, desk: Desk, reply: Reply) -> None:
        await route(desk, reply, self.sent, self.page)


class SendSheet(Errand, tag="cordon.sheet.send"):
    text: str = ""
    file: Upload | None = None

    async def run(self, desk: Desk, reply: Reply) -> None:
        await route(desk, reply, await read(self.text, [self.file] if self.file else [], reply.cause))


class PickGame(Errand, tag="cordon.sheet.pick"):
    sent: Sent | None = None
    game: int

    async def run(self, desk: Desk, reply: Reply) -> None:
        battle = await battle_at(desk, await desk.shelf.find(self.game), reply.actor.id)
        if battle is None:
            raise Illegal("That game is over, or you no longer defend in it. Choose another.")
        await _enter(desk, reply, battle, self.sent)


class KeepDraft(Errand, tag="cordon.sheet.keep"):
    sent: Sent

    async def run(self, desk: Desk, reply: Reply) -> None:
        await _draft(desk, reply, self.sent)


class Discard(Errand, tag="cordon.sheet.discard"):
    cause: int

    async def run(self, desk: Desk, reply: Reply) -> None:
        draft = await Draft.of(desk, reply.actor.id)
        if draft and draft.sent.cause != self.cause:
            await _draft(desk, reply, None)
        else:
            await Draft.drop(desk, reply.actor.id)
            await desk.show(reply, Note("Your draft is discarded."))
