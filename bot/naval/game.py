"""Naval search, as the referee sees it."""

from collections.abc import Mapping
from typing import ClassVar

from bot.core.commands import Command
from bot.core.events import MAIN
from bot.core.game import Game
from bot.core.offers import Note, Offer, Prompt
from bot.core.table import Table
from bot.naval.campaign import Start
from bot.naval.prompts import main_prompt, zone_prompt
from bot.naval.state import Campaign


class NavalGame(Game[Campaign]):
    kind: ClassVar[str] = "naval"
    title: ClassVar[str] = "Naval search"
    sides: ClassVar[Mapping[str, str]] = {"axis": "the Axis", "allies": "the Allies"}
    state = Campaign

    def prompt(self, table: Table[Campaign], topic: str) -> Prompt:
        if topic == MAIN:
            return main_prompt(table.state)
        zone = table.state.zones.get(topic)
        return zone_prompt(zone, table.state.settings) if zone else Prompt()

    def invitation(self, command: Command) -> Note:
        return Note(
            "There is no naval game here yet. /search starts one, and so do these.",
            (
                Offer("start", "Start a game", Start(), tone="go"),
                Offer("alone", "Practise alone", Start(practice=True)),
            ),
        )
