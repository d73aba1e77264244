"""Naval search on Discord."""

from bot.core.commands import Command
from bot.core.events import GameEvent
from bot.core.offers import Note, Offer
from bot.core.play import Play
from bot.core.table import Table
from bot.naval.correction import Correct
from bot.naval.game import NavalGame
from bot.naval.state import Campaign
from cogs.kit.front import Front, help_topics
from cogs.naval.odds_page import ShowOdds
from cogs.naval.telling import tell
from cogs.naval.zone_page import overview


class NavalFront(NavalGame, Front[Campaign]):
    correction = Correct
    help = help_topics("naval_help")

    def tell(self, event: GameEvent) -> str:
        return tell(event)

    def status(self, play: Play[Campaign]) -> Note:
        return overview(play.state)

    def invitation(self, command: Command) -> Note:
        if isinstance(command, ShowOdds):
            page = command.page(Campaign(), command.side or "axis")
            other = Offer("allies", "I play the Allies", command.but(side="allies"))
            return Note(page.text, () if command.side else (other,))
        return super().invitation(command)

    def topic_name(self, table: Table[Campaign], topic: str) -> str:
        zone = table.state.zones.get(topic)
        return zone.name if zone else self.title
