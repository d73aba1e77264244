"""Defensive Battle (C1). Until it is settled the two players hold a seat each, and may then swap them."""

from typing import Any, ClassVar

from bot.cordon.measures import Unit
from bot.cordon.rules import ATTACKER, DEFENDER, DIE_FACES, Company, Side, first_attacks
from bot.cordon.state import Battle
from bot.core.commands import Command
from bot.core.consent import require_consent
from bot.core.dice import Die
from bot.core.events import MAIN, GameEvent, TableEvent, Throw
from bot.core.happenings import Seated
from bot.core.play import Play
from bot.core.records import Player
from bot.core.refusals import Broken, Illegal
from bot.core.seats import own_side
from bot.core.table import Table
from bot.core.text import listed

_PURPOSE = "Defensive Battle"


class Paired(TableEvent, tag="cordon.paired"):
    """Seats the first player as attacker and the second as defender, which RolesSet then announces."""

    first: Player
    second: Player

    def apply(self, table: Table[Any]) -> None:
        Seated(player=self.first, side=ATTACKER).apply(table)
        Seated(player=self.second, side=DEFENDER).apply(table)


class Swapped(TableEvent, tag="cordon.swapped"):
    """The two sides change seats, and so any request between them lapses."""

    def apply(self, table: Table[Any]) -> None:
        table.seats = {ATTACKER: table.seats[DEFENDER], DEFENDER: table.seats[ATTACKER]}
        table.proposals = []


class CompanyNamed(GameEvent, tag="cordon.company_named"):
    player: str
    seat: str
    company: Company

    def apply(self, state: Battle) -> None:
        state.companies[self.seat] = self.company


class RolesSet(GameEvent, tag="cordon.roles_set"):
    """Each pair is in the order of the seats held until now, the attacker's first."""

    players: tuple[str, str]
    companies: tuple[Company, Company] | None  # None when the players simply agree
    dice: tuple[Die, ...]  # a pair for each roll
    swap: bool
    unit: Unit

    @property
    def final(self) -> str:
        return "it settled the roles. Until the sheet is locked, /game join asks to change sides."

    @property
    def throws(self) -> tuple[Throw, ...]:
        return tuple(Throw(die, _PURPOSE, None, DIE_FACES) for die in self.dice)

    def apply(self, state: Battle) -> None:
        state.phase = "setup"

    def audit(self, table: Table[Battle]) -> None:
        if table.state.phase != "roles":
            raise Broken("the roles are settled a second time.")
        if self.companies is None:
            return
        faces = tuple(die.face for die in self.dice)
        verdicts = [first_attacks(self.companies, faces[:end]) for end in range(0, len(faces) + 1, 2)]
        named = tuple(table.state.companies.get(side) for side in (ATTACKER, DEFENDER))
        if named != self.companies or verdicts != [*[None] * (len(faces) // 2), not self.swap]:
            raise Broken("the roles do not follow from the companies and their dice.")


def players_of(table: Table[Any], side: str) -> str:
    return listed(table.names[player] for player in table.seats[side]) or "Nobody"


def set_roles(
    play: Play[Battle],
    *,
    swap: bool = False,
    companies: tuple[Company, Company] | None = None,
    dice: tuple[Die, ...] = (),
) -> None:
    players = players_of(play.table, ATTACKER), players_of(play.table, DEFENDER)
    if swap:
        play.record(Swapped())
        play.side = play.table.other(play.side or "")
    play.record(
        RolesSet(players=players, companies=companies, dice=dice, swap=swap, unit=play.state.terms.unit)
    )


def name_company(play: Play[Battle], seat: str, company: Company) -> None:
    play.record(CompanyNamed(player=play.actor.name, seat=seat, company=company))
    named = play.state.companies
    if len(named) < 2:
        return
    companies, dice = (named[ATTACKER], named[DEFENDER]), list[Die]()
    while (first := first_attacks(companies, tuple(die.face for die in dice))) is None:
        dice += play.roll(_PURPOSE, DIE_FACES, 2, side=None)
    set_roles(play, swap=not first, companies=companies, dice=tuple(dice))


def _undecided_seat(play: Play[Battle]) -> str:
    if play.state.phase != "roles":
        raise Illegal("The roles are already settled. /game status shows them.")
    return own_side(play, likely=ATTACKER)


class NameCompany(Command, tag="cordon.name_company"):
    kind: ClassVar = "cordon"
    company: Company

    def decide(self, play: Play[Battle]) -> None:
        name_company(play, _undecided_seat(play), self.company)


class TakeRole(Command, tag="cordon.take_role"):
    kind: ClassVar = "cordon"
    role: Side

    def decide(self, play: Play[Battle]) -> None:
        seat = _undecided_seat(play)
        require_consent(play, f"skip Defensive Battle and be the {self.role}", topic=MAIN)
        set_roles(play, swap=seat != self.role)
