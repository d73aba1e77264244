"""What Cordon & Search shows on Discord."""

from dataclasses import replace

from bot.cordon.correcting import Correct
from bot.cordon.game import Cordon
from bot.cordon.rules import DEFENDER
from bot.cordon.state import Battle
from bot.core.events import GameEvent
from bot.core.offers import Note, Offer, Prompt
from bot.core.play import Play
from bot.core.table import Table
from bot.referee.referee import Outcome
from cogs.cordon.help import topics
from cogs.cordon.mapping import ShowMap
from cogs.cordon.menu import More
from cogs.cordon.sheet import OpenSheet, offer_draft
from cogs.cordon.status import status
from cogs.cordon.telling import tell
from cogs.kit.desk import Desk
from cogs.kit.front import Front
from cogs.kit.reply import Reply

_SEND = Offer("sheet", "Send sheet", OpenSheet(), DEFENDER, "go", steady=True)
_ALWAYS = Offer("map", "Map", ShowMap(), steady=True), Offer("more", "More…", More(), steady=True)


class CordonFront(Cordon, Front[Battle]):
    correction = Correct
    help = topics()

    def prompt(self, table: Table[Battle], topic: str) -> Prompt:
        prompt = super().prompt(table, topic)
        if table.state.phase in ("new", "roles", "over"):
            return prompt
        send = [_SEND] * (table.state.phase == "setup")
        # A select takes a row to itself, so the buttons go before it.
        offers = sorted([*send, *prompt.offers, *_ALWAYS], key=lambda offer: offer.pick is not None)
        return replace(prompt, offers=tuple(offers))

    def tell(self, event: GameEvent) -> str:
        return tell(event)

    def status(self, play: Play[Battle]) -> Note:
        return Note(status(play))

    async def after(self, desk: Desk, reply: Reply, outcome: Outcome) -> None:
        await offer_draft(desk, reply, outcome)
