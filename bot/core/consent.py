"""Asking a side for its yes. The command is stored, and run again when the yes comes."""

from typing import Any, ClassVar

from bot.core.commands import Command
from bot.core.events import GameEvent
from bot.core.game import Game
from bot.core.happenings import Proposed, Settled
from bot.core.offers import Offer, Prompt
from bot.core.play import Play
from bot.core.refusals import Illegal, Refusal, Stale
from bot.core.table import Proposal, Table
from bot.core.text import lines, listed, plain

# Each side and the spectators have this many, so that all of their buttons fit one card.
MAX_OPEN = 4


class ConsentAsked(Exception):
    """Stops the command at the point where its proposal is recorded."""


def require_consent(
    play: Play[Any],
    summary: str,
    *,
    of: str | None = None,
    opens_sheet: bool = False,
    topic: str | None = None,
) -> None:
    """Return only if the other side agrees. Call it before rolling, or recording any game event.

    `summary` follows "asks to" and is all that the other side agrees to: if the same command would be
    summed up differently by then, it is refused. The proposal lapses when `topic` moves on,
    and takes the place of the same player's earlier one with the same command and topic.
    """
    table, summary = play.table, plain(summary)
    asked = of or table.other(play.side or "")
    if play.agreed:
        if (play.agreed.summary, play.agreed.asked) != (summary, asked):
            raise Stale
        play.consented = True
        return
    if not table.seats[asked] and opens_sheet and table.guarded == asked:
        raise Illegal(
            f"That would open the sheet, and nobody sits for {play.game.sides[asked]} to agree. "
            "Wait for them to /game join, or use /game end, which leaves it sealed."
        )
    if play.actor.id in table.seats[asked] or not table.seats[asked]:
        return
    if play.command.secret or any(isinstance(event, GameEvent) for event in play.events):
        raise RuntimeError("A proposal is public, and comes before any game event")
    for old in table.proposals:
        if (old.by.id, old.command.tag, old.topic) == (play.actor.id, play.command.tag, topic):
            play.record(
                Settled(number=old.number, summary=old.summary, by=play.actor, agreed=False, withdrawn=True)
            )
    if sum(old.side == play.side for old in table.proposals) >= MAX_OPEN:
        raise Illegal(f"{MAX_OPEN} requests already wait for an answer. /game status has their buttons.")
    proposal = Proposal(
        number=table.proposed + 1,
        by=play.actor,
        side=play.side,
        asked=asked,
        summary=summary,
        command=play.command,
        topic=topic,
    )
    play.record(Proposed(proposal=proposal))
    raise ConsentAsked


class Settle(Command, tag="settle"):
    after_end: ClassVar[bool] = True
    number: int
    agree: bool

    def _proposal(self, table: Table[Any]) -> Proposal | None:
        return next((proposal for proposal in table.proposals if proposal.number == self.number), None)

    def needs_history(self, table: Table[Any]) -> bool:
        proposal = self._proposal(table)
        return self.agree and proposal is not None and proposal.command.needs_history(table)

    def decide(self, play: Play[Any]) -> None:
        proposal = self._proposal(play.table)
        if proposal is None:
            raise Stale
        sides = play.table.sides_of(play.actor.id)
        own = play.actor.id == proposal.by.id or proposal.side in sides
        if proposal.asked not in sides and (self.agree or not own):
            raise Illegal(f"Only {play.game.sides[proposal.asked]} can answer that request.")
        play.record(
            Settled(
                number=self.number,
                summary=proposal.summary,
                by=play.actor,
                agreed=self.agree,
                withdrawn=proposal.asked not in sides,
            )
        )
        if not self.agree:
            return
        play.agreed, play.actor, play.side, play.manager = proposal, proposal.by, proposal.side, False
        try:
            play.command = proposal.command.completed({})
            play.command.decide(play)
            if not play.consented:
                raise Stale
        except Refusal:
            # The refusal, like any note, was worded for the side that asked, so it is not passed on.
            raise Illegal(
                "The game has moved on since that was asked, so nothing changed. "
                "Decline it, and they can ask again."
            ) from None


def consent_prompt(game: Game[Any], table: Table[Any]) -> Prompt:
    proposals = table.proposals
    if not proposals:
        return Prompt()
    awaited = tuple(dict.fromkeys(proposal.asked for proposal in proposals))
    offers: list[Offer] = []
    for proposal in proposals:
        number = proposal.number
        which = f" {number}" if len(proposals) > 1 else ""
        yes, no = Settle(number=number, agree=True), Settle(number=number, agree=False)
        offers += [
            Offer(f"yes{number}", f"Agree{which}", yes, tone="go"),
            Offer(f"no{number}", f"Decline{which}", no),
        ]
    asked = [f"Request {p.number}: {p.asking}" if len(proposals) > 1 else p.asking for p in proposals]
    text = lines(*asked, f"Waiting for {listed(game.sides[side] for side in awaited)} to agree.")
    return Prompt(text, awaited, tuple(offers))
