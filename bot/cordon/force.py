"""/force set: the attacker's optional list of teams, previewed before it counts."""

from typing import ClassVar

from pydantic import Field as Limits

from bot.cordon.force_reader import read_force
from bot.cordon.rules import ASSUMED_SKILL, ATTACKER, skill_name
from bot.cordon.state import Battle, Team
from bot.cordon.teams import MAX_TEAMS
from bot.cordon.turns import check_roles
from bot.core.commands import Command
from bot.core.events import GameEvent
from bot.core.names import key
from bot.core.offers import Field, Note, Offer
from bot.core.play import Play
from bot.core.records import Upload
from bot.core.refusals import Malformed
from bot.core.seats import act_for, check_may_act
from bot.core.text import bold, counted, lines


class ForceSet(GameEvent, tag="cordon.force_set"):
    teams: tuple[Team, ...]

    def apply(self, state: Battle) -> None:
        state.teams, state.listed_force = {key(team.name): team for team in self.teams}, True


class SetForce(Command, tag="cordon.set_force"):
    kind: ClassVar = "cordon"
    teams: tuple[Team, ...] = Limits(max_length=MAX_TEAMS)

    def decide(self, play: Play[Battle]) -> None:
        act_for(play, ATTACKER)
        play.record(ForceSet(teams=self.teams))


class ReadForce(Command, tag="cordon.read_force"):
    kind: ClassVar = "cordon"
    looks: ClassVar = True
    heavy: ClassVar = True
    text: str | None = None
    file: Upload | None = None

    def decide(self, play: Play[Battle]) -> Note:
        state = play.state
        check_roles(state)
        check_may_act(play.game, play.table, play.actor.id, ATTACKER)
        if self.text and self.file:
            raise Malformed("Give the list as text or as a file, not both.")
        if not (self.text or self.file):
            return Note("List your teams, one to a line.", (FORCE_FORM,), form_first=True)
        force = read_force(self.file.data, self.file.filename) if self.file else read_force(self.text or "")
        replaces = f" It replaces the {counted(len(state.teams), 'name')} that I have." * bool(state.teams)
        text = lines(
            f"{bold(counted(len(force.teams), 'team'))}. The list is public once you confirm.{replaces}",
            *map(_previewed, force.teams),
            bold("Skipped") if force.skipped else None,
            *(f"• {line}" for line in force.skipped),
        )
        confirm = Offer("confirm", "Confirm", SetForce(teams=force.teams), ATTACKER, "go", steady=True)
        return Note(text, (confirm, FORCE_FORM))


def _previewed(team: Team) -> str:
    skill = team.skill or (ASSUMED_SKILL if team.kind == "aircraft" else None)
    facts = ", ".join(filter(None, [team.kind, skill_name(skill) if skill else None]))
    return f"• {team.name}{f': {facts}' * bool(facts)}"


_FIELDS = (
    Field(
        "text", "Your teams, one to a line", "text", hint="Like: Stuart (recon, veteran) or 3x Sherman (tank)"
    ),
    Field("file", "Or a text, .csv or .xlsx file", "file"),
)
FORCE_FORM = Offer("force", "List my teams…", ReadForce.partial(), form=_FIELDS, steady=True)
