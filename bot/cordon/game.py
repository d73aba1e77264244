"""Cordon & Search as the referee sees it."""

from bot.cordon.ending import open_sheet
from bot.cordon.fields import pick, skill_field
from bot.cordon.locking import awaits_sheet
from bot.cordon.prompts import prompt
from bot.cordon.rules import ATTACKER, DEFENDER
from bot.cordon.starting import Start
from bot.cordon.state import Battle
from bot.core.commands import Command
from bot.core.game import Game
from bot.core.offers import Field, Note, Offer, Prompt
from bot.core.play import Play
from bot.core.table import Table

_START_FORM = (
    Field("opponent", "Opponent", "player", required=True, hint="Choose yourself to practise"),
    pick(
        "role",
        "Your role",
        {ATTACKER: "Attacker", DEFENDER: "Defender"},
        required=False,
        hint="Leave it empty for Defensive Battle to decide",
    ),
    skill_field("The attacking company's skill"),
    pick("unit", "Distances", {"inches": "Inches", "centimetres": "Centimetres"}, required=False),
)


class Cordon(Game[Battle]):
    kind = "cordon"
    title = "Cordon & Search"
    sides = {ATTACKER: "the attacker", DEFENDER: "the defender"}
    state = Battle

    def prompt(self, table: Table[Battle], topic: str) -> Prompt:
        return prompt(table)

    def invitation(self, command: Command) -> Note:
        start = Offer("start", "Start a battle…", Start.partial(), tone="go", form=_START_FORM)
        return Note("There is no Cordon & Search battle here. Tap below or use /cordon start.", (start,))

    def open_secrets(self, play: Play[Battle]) -> None:
        open_sheet(play)

    def owed(self, table: Table[Battle]) -> list[int]:
        return list(table.seats[DEFENDER]) if awaits_sheet(table) else []
