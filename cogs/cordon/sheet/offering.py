"""Following a game's steps: a new defender is offered his draft, and the lock drops it."""

import logging
from functools import partial

from bot.cordon.locking import awaits_sheet
from bot.cordon.roles import RolesSet
from bot.cordon.rules import DEFENDER
from bot.core.happenings import Seated
from bot.referee.referee import Outcome
from bot.store.errors import StoreError
from bot.store.games import Address
from cogs.cordon.sheet.commands import LockSheet, PreviewSheet
from cogs.cordon.sheet.games import battle_at, remember_battles
from cogs.cordon.sheet.rows import Draft
from cogs.kit.desk import Desk
from cogs.kit.reply import UNSENT, Reply, why

log = logging.getLogger(__name__)


async def offer_draft(desk: Desk, reply: Reply, outcome: Outcome) -> None:
    """Call it after every step of a battle."""
    play, address = outcome.play, outcome.match.address
    seated = [e.player.id for e in play.events if isinstance(e, Seated) and e.side == DEFENDER]
    if any(isinstance(event, RolesSet) for event in play.events):
        seated = list(play.table.seats[DEFENDER])
    try:
        if isinstance(play.command, LockSheet):
            for player in list(play.table.seats[DEFENDER]):
                await remember_battles(desk, player, address.game)
                if (draft := await Draft.of(desk, player)) and address.game in draft.offered:
                    await Draft.drop(desk, player)
        for player in seated:
            await remember_battles(desk, player, address.game)
            if not (awaits_sheet(play.table) and await Draft.of(desk, player)):
                continue
            if player == reply.actor.id:
                await _offer(desk, reply, address)
            else:
                desk.chores.start(partial(_offer_by_dm, desk, player, address))
    except StoreError as error:
        # The step is committed and shown, so this is no failure of the command.
        log.warning("A draft for game %d was not followed up: %s", address.game, error)


async def show_draft_in(desk: Desk, reply: Reply, address: Address) -> bool:
    """Make his draft the game's pending sheet, which "Send sheet" shows even if this reply is lost."""
    draft = await Draft.of(desk, reply.actor.id)
    if draft is None:
        return False
    await Draft(sent=draft.sent, offered=(*draft.offered, address.game)).save(desk, reply.actor.id)
    news = "This is the draft that you sent earlier. Lock it, or send another."
    await desk.submit(reply, address, PreviewSheet(sent=draft.sent, news=news))
    return True


async def _offer(desk: Desk, reply: Reply, address: Address) -> None:
    battle = await battle_at(desk, address, reply.actor.id)
    if battle and battle.waiting and not battle.pending:
        await show_draft_in(desk, reply, address)


async def _offer_by_dm(desk: Desk, player: int, address: Address) -> None:
    try:
        user = desk.client.get_user(player) or await desk.client.fetch_user(player)
    except UNSENT as error:
        log.warning("A draft for game %d waits for /sheet: %s", address.game, why(error))
        return
    async with desk.serving(Reply(user)) as reply:
        await _offer(desk, reply, address)
