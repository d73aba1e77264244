"""Starting a battle: its settings, who attacks (C1), and the attacking company's skill."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from bot.cordon.measures import Unit, convert, reach, read_size
from bot.cordon.roles import Paired, name_company, set_roles
from bot.cordon.rules import ATTACKER, DEFENDER, TABLE_LENGTH, TABLE_WIDTH, Company, Side, Skill, skill_name
from bot.cordon.sheet import MAX_MARKERS
from bot.cordon.state import Battle
from bot.cordon.terms import Terms
from bot.core.commands import Command
from bot.core.events import GameEvent
from bot.core.happenings import Practising
from bot.core.play import Play
from bot.core.records import Id, Player
from bot.core.refusals import Broken, Illegal, Malformed
from bot.core.seats import act_for, own_side, seated_side
from bot.core.table import Table
from bot.core.text import code

# In inches. A smaller table has no room for the objectives.
_SHORTEST, _NARROWEST, _LONGEST = 36, 24, 240


class Started(GameEvent, tag="cordon.started"):
    terms: Terms
    skill: int | None
    invited: Id | None  # None in a practice game

    @property
    def final(self) -> str:
        return "it started the game. /game end stops one."

    def apply(self, state: Battle) -> None:
        state.phase, state.terms, state.skill, state.invited = "roles", self.terms, self.skill, self.invited

    def audit(self, table: Table[Battle]) -> None:
        if table.state.phase != "new":
            raise Broken("the battle is started a second time.")


class SkillSet(GameEvent, tag="cordon.skill_set"):
    skill: int

    def apply(self, state: Battle) -> None:
        state.skill = self.skill


class Start(Command, tag="cordon.start"):
    kind: ClassVar = "cordon"
    opens: ClassVar = True
    opponent: Player
    role: Side | None = None
    skill: Skill | None = None
    company: Company | None = None
    unit: Literal["inches", "centimetres"] = "inches"
    table: str | None = None
    fakes: int | None = Field(default=None, ge=0, le=MAX_MARKERS - 1)
    approve: bool = False

    def decide(self, play: Play[Battle]) -> None:
        if play.state.phase != "new":
            raise Illegal(
                "This channel already has a battle. /game status shows it and /game end stops it; "
                "or start yours in another channel or thread."
            )
        if self.opponent.bot:
            raise Illegal(
                f"{self.opponent.name} is a bot and cannot play. Name a person, or yourself to practise."
            )
        if self.role and self.company:
            raise Malformed(
                f"{code('company')} is for deciding the roles. Give it or {code('role')}, not both."
            )
        alone = self.opponent.id == play.actor.id
        play.record(
            Started(terms=self._terms(), skill=self.skill, invited=None if alone else self.opponent.id)
        )
        play.side = self.role or ATTACKER
        first, second = (play.actor, self.opponent)[:: 1 if play.side == ATTACKER else -1]
        play.record(Paired(first=first, second=second))
        if alone:
            play.record(Practising())
        if self.role or alone:
            set_roles(play)
        elif self.company:
            name_company(play, ATTACKER, self.company)

    def _terms(self) -> Terms:
        unit: Unit = "in" if self.unit == "inches" else "cm"
        length, width = convert(TABLE_LENGTH, "in", unit), convert(TABLE_WIDTH, "in", unit)
        if self.table:
            length, width = read_size(self.table, unit)
        if not (
            _SHORTEST <= convert(length, unit, "in") <= _LONGEST and convert(width, unit, "in") >= _NARROWEST
        ):
            raise Malformed(
                f"{code('table')} must be {reach(_SHORTEST, unit)} to {reach(_LONGEST, unit)} long "
                f"and at least {reach(_NARROWEST, unit)} wide. Try 72x48in, 180x120cm or 6x4ft."
            )
        return Terms(unit=unit, length=length, width=width, fakes=self.fakes, approve=self.approve)


class SetSkill(Command, tag="cordon.set_skill"):
    kind: ClassVar = "cordon"
    skill: Skill

    def decide(self, play: Play[Battle]) -> None:
        # Either player may have started the game, so either may finish setting it up.
        if play.state.markers:
            act_for(play, ATTACKER)
        else:
            own_side(play, likely=ATTACKER)
        if self.skill == play.state.skill:
            raise Illegal(f"The attacking company is already {skill_name(self.skill)}, so nothing changed.")
        play.record(SkillSet(skill=self.skill))


def may_decline(table: Table[Any]) -> bool:
    """Until the opponent has locked a sheet, or anything has been spotted or a turn begun."""
    sides = table.sides_of(table.state.invited)
    return bool(sides) and not (table.guarded and DEFENDER in sides)


class Decline(Command, tag="cordon.decline"):
    kind: ClassVar = "cordon"

    def decide(self, play: Play[Battle]) -> None:
        seated_side(play)
        if play.actor.id != play.state.invited or not may_decline(play.table):
            raise Illegal("Only the invited player can decline, before play begins. /game end asks to stop.")
        play.end(f"{play.actor.name} declined it." + " The sheet stays sealed." * bool(play.table.guarded))
