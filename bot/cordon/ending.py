"""How a battle ends and is scored (C23 to C26). The end opens the whole sheet."""

from typing import ClassVar

from pydantic import Field

from bot.cordon.measures import reach
from bot.cordon.rules import (
    ATTACKER,
    DEFENDER,
    FIRST_CLAIM_TURN,
    HOLDING_RANGE,
    VERSION,
    VICTORY_POINTS,
    Side,
    victory_points,
)
from bot.cordon.seals import STANDS, audit_reveal, look_under
from bot.cordon.sheet import fakes_due
from bot.cordon.state import Battle, Ending, Result, Reveal
from bot.cordon.teams import MAX_TEAMS
from bot.cordon.turns import check_locked, fight_for
from bot.core.commands import Command
from bot.core.consent import require_consent
from bot.core.events import MAIN, GameEvent
from bot.core.offers import Offer, Question
from bot.core.play import Play
from bot.core.refusals import Broken, Illegal
from bot.core.seats import own_side
from bot.core.table import Table
from bot.core.text import counted


class SheetOpened(GameEvent, tag="cordon.sheet_opened"):
    sheet: tuple[Reveal, ...]
    hidden: tuple[int, ...]  # the markers that were hidden until now

    @property
    def final(self) -> str:
        return STANDS

    def apply(self, state: Battle) -> None:
        state.show(*self.sheet)
        state.phase, state.just_revealed = "over", ()

    def audit(self, table: Table[Battle]) -> None:
        state = table.state
        if [r.marker for r in self.sheet] != list(state.markers) or self.hidden != _hidden(state):
            raise Broken("the opened sheet does not have the markers that were locked.")
        for reveal in self.sheet:
            audit_reveal(table, reveal, again=True)
        kinds = [reveal.kind for reveal in self.sheet]
        due = fakes_due(kinds.count("platoon")) if state.terms.fakes is None else state.terms.fakes
        if kinds.count("fake") != due:
            raise Broken(f"the sheet has {counted(kinds.count('fake'), 'fake')}, and should have {due}.")


class Decided(SheetOpened, tag="cordon.decided"):
    result: Result
    rules: int = VERSION

    def apply(self, state: Battle) -> None:
        super().apply(state)
        state.result = self.result

    def audit(self, table: Table[Battle]) -> None:
        super().audit(table)
        result = self.result
        if result.lost < 0 or result.points != victory_points(result.lost):
            raise Broken("the victory points do not follow from the winner's losses.")
        if result.how == "objective" and not (may_claim(table.state) and result.winner == ATTACKER):
            raise Broken("an objective could not be claimed then.")


def _hidden(state: Battle) -> tuple[int, ...]:
    return tuple(marker.number for marker in state.hidden())


def _whole_sheet(play: Play[Battle]) -> tuple[Reveal, ...]:
    return tuple(look_under(play, number) for number in play.state.markers)


def open_sheet(play: Play[Battle]) -> None:
    play.record(SheetOpened(sheet=_whole_sheet(play), hidden=_hidden(play.state)))


def may_claim(state: Battle) -> bool:
    return state.phase == ATTACKER and state.turn >= FIRST_CLAIM_TURN


class _Finish(Command):
    kind: ClassVar = "cordon"
    lost: int | None = Field(default=None, ge=0, le=MAX_TEAMS)  # the winner's platoons

    def finish(self, play: Play[Battle], winner: Side, how: Ending, why: str, *, alone: bool = False) -> None:
        """End the battle once the winner's losses are confirmed (C26), by consent unless `alone`."""
        state, recorded = play.state, play.state.losses(winner)
        most = MAX_TEAMS
        if winner == DEFENDER:
            most = sum(bool(m.shown and m.shown.kind == "platoon") for m in state.markers.values())
        if self.lost is None:
            raise Question(
                f"This ends the battle and opens the whole sheet, and the {winner} wins.\n"
                f"How many platoons did the {winner} lose? I have {recorded} recorded. "
                "Lone teams do not count.",
                *self._loss_offers(recorded, most),
            )
        if self.lost > most:
            raise Illegal(f"The defender has had only {counted(most, 'platoon')} on the table. Count again.")
        result = Result(winner=winner, how=how, lost=self.lost, points=victory_points(self.lost))
        if not alone or self.lost > recorded:
            differs = f" ({recorded} recorded)" * (self.lost != recorded)
            score = f"the {result.verdict}, {result.cost}{differs}"
            require_consent(play, f"{why}: {score}, and the sheet is opened", opens_sheet=True, topic=MAIN)
        play.record(Decided(result=result, sheet=_whole_sheet(play), hidden=_hidden(state)))
        play.end()

    def _loss_offers(self, recorded: int, most: int) -> list[Offer]:
        last, offers = len(VICTORY_POINTS) - 1, []
        for step, words in enumerate(["none", "one", "two or more"][: most + 1]):
            fits = step == min(recorded, last)
            label = "{} lost: {}-{}".format(words, *victory_points(step))
            command = self.but(lost=recorded if fits else step)
            label = f"Confirm {label}" if fits else label.capitalize()
            offers.append(Offer(f"lost{step}", label, command, tone="danger" if fits else "plain"))
        return offers


class Claim(_Finish, tag="cordon.claim"):
    def decide(self, play: Play[Battle]) -> None:
        fight_for(play, ATTACKER)
        if not may_claim(play.state):
            raise Illegal(
                f"An objective wins only if you hold it at the start of your turn {FIRST_CLAIM_TURN} "
                "or a later one (C23). Claim it then."
            )
        self.finish(play, ATTACKER, "objective", f"claim an objective, held as turn {play.state.turn} began")


class CallTime(_Finish, tag="cordon.call_time"):
    held: bool | None = None

    def decide(self, play: Play[Battle]) -> None:
        check_locked(play.state)
        own_side(play, likely=DEFENDER)
        if self.held is None:
            within = reach(HOLDING_RANGE, play.state.terms.unit)
            raise Question(
                f"Does the attacker hold an objective? That takes a team within {within} of it and no "
                f"defending team within {within}. Hidden platoons do not contest it (C25).",
                Offer("held", "Yes, one is held", self.but(held=True)),
                Offer("clear", "No, neither is", self.but(held=False)),
            )
        why = f"call time with {'an' if self.held else 'no'} objective held"
        self.finish(play, ATTACKER if self.held else DEFENDER, "time", why)


class Concede(_Finish, tag="cordon.concede"):
    broken: bool = False
    side: Side | None = None

    def decide(self, play: Play[Battle]) -> None:
        if not play.state.markers:
            raise Illegal("The battle has not begun, so there is nothing to concede. /game end calls it off.")
        side = own_side(play, self.side)
        # The answer to the next question must not ask for the side again.
        command = self.but(side=side)
        why = "concede, their company having broken" if self.broken else "concede"
        winner = ATTACKER if side == DEFENDER else DEFENDER
        # The sheet is the defender's to open. An attacker must not get to read it by giving up.
        command.finish(play, winner, "broken" if self.broken else "concession", why, alone=side == DEFENDER)
