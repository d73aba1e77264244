"""Naval search on Discord."""

from bot.core.events import GameEvent
from bot.core.offers import Note
from bot.core.play import Play
from bot.core.table import Table
from bot.naval.correction import Correct
from bot.naval.game import NavalGame
from bot.naval.state import Campaign
from cogs.kit.front import Front
from cogs.naval.telling import tell


class NavalFront(NavalGame, Front[Campaign]):
    correction = Correct
    help = {}

    def tell(self, event: GameEvent) -> str:
        return tell(event)

    def status(self, play: Play[Campaign]) -> Note:
        return Note(f"Turn {play.state.turn}, impulse {play.state.impulse}")

    def topic_name(self, table: Table[Campaign], topic: str) -> str:
        zone = table.state.zones.get(topic)
        return zone.name if zone else self.title
