"""Finding the live games that a player defends."""

from dataclasses import dataclass

from bot.cordon.locking import awaits_sheet
from bot.store.games import Address
from cogs.cordon.sheet.pending import KIND, Pending, defends, has_roles, pending_in
from cogs.cordon.sheet.rows import Defended
from cogs.cordon.sheet.wording import opponent
from cogs.kit.desk import Desk


@dataclass(frozen=True, repr=False)
class Battle:
    address: Address
    opponent: str
    waiting: bool  # for a sheet
    pending: Pending | None


async def battle_at(desk: Desk, address: Address | None, player: int) -> Battle | None:
    match = await desk.shelf.peek(address) if address and address.kind == KIND else None
    if match is None or match.table.ended or not defends(match.table, player):
        return None
    table = match.table
    return Battle(match.address, opponent(table), awaits_sheet(table), pending_in(match.vault, player))


async def settled_in(desk: Desk, channel: int) -> Address | None:
    """Return a channel's live battle, once it is known who defends."""
    address = await desk.shelf.live(channel, KIND)
    match = await desk.shelf.peek(address) if address else None
    return address if match and has_roles(match.table) else None


async def battles_of(desk: Desk, player: int, guild: int | None = None) -> list[Battle]:
    """Return them newest first, from one server or from all."""
    defended = await Defended.of(desk, player) or Defended()
    addresses = {*await desk.store.games.owed_by(player), *[await desk.shelf.find(g) for g in defended.games]}
    near = sorted((a for a in addresses if a and guild in (None, a.guild)), reverse=True)
    return [battle for address in near if (battle := await battle_at(desk, address, player))]


async def remember_battles(desk: Desk, player: int, game: int) -> None:
    games = {game, *(battle.address.game for battle in await battles_of(desk, player))}
    await Defended(games=tuple(sorted(games))).save(desk, player)
