"""What Cordon & Search shows on Discord."""

from dataclasses import replace

from bot.cordon.correcting import Correct
from bot.cordon.game import Cordon
from bot.cordon.state import Battle
from bot.core.events import GameEvent
from bot.core.offers import Note, Offer, Prompt
from bot.core.play import Play
from bot.core.table import Table
from cogs.cordon.mapping import ShowMap
from cogs.cordon.menu import More
from cogs.cordon.status import status
from cogs.cordon.telling import tell
from cogs.kit.front import Front

_ALWAYS = Offer("map", "Map", ShowMap(), steady=True), Offer("more", "More…", More(), steady=True)


class CordonFront(Cordon, Front[Battle]):
    correction = Correct
    help = {}

    def prompt(self, table: Table[Battle], topic: str) -> Prompt:
        prompt = super().prompt(table, topic)
        if table.state.phase in ("new", "roles", "over"):
            return prompt
        # A select takes a row to itself, so the buttons go before it.
        offers = sorted([*prompt.offers, *_ALWAYS], key=lambda offer: offer.pick is not None)
        return replace(prompt, offers=tuple(offers))

    def tell(self, event: GameEvent) -> str:
        return tell(event)

    def status(self, play: Play[Battle]) -> Note:
        return Note(status(play))
