"""Runs one command against any game: decide, commit, and hand back what to post."""

import asyncio
import hashlib
import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot import __version__
from bot.core.commands import Command
from bot.core.conduct import conduct
from bot.core.game import Game
from bot.core.happenings import Undone
from bot.core.offers import Note
from bot.core.play import Chance, Play
from bot.core.records import Player
from bot.core.refusals import Illegal
from bot.core.reminders import Nudge, next_reminder
from bot.referee.match import Match
from bot.referee.posts import Post
from bot.referee.shelf import Shelf
from bot.store.games import Address, Commit
from bot.store.store import Store

STEPS_PER_SNAPSHOT = 20


@dataclass(frozen=True, slots=True, repr=False)
class Order:
    command: Command
    actor: Player
    cause: int
    manager: bool = False
    side: str | None = None
    note: int | None = None  # the private reply whose button this uses up


@dataclass(frozen=True, slots=True, repr=False)
class Outcome:
    """What was committed. Its public posts are at the end of the match's `unsent`."""

    match: Match
    play: Play[Any]
    note: Note | None
    remind_at: float | None


def own_cause() -> int:
    """Return an id for a step that no interaction caused. Such a step rolls no dice."""
    return secrets.randbits(62)


def gist_of(command: Command) -> str:
    return hashlib.sha256(repr((command.tag, command.gist())).encode()).hexdigest()[:16]


class Referee:
    def __init__(
        self,
        store: Store,
        games: Mapping[str, Game[Any]],
        compose: Callable[[Play[Any], Command], list[Post]],
        chance: Chance,
        clock: Callable[[], datetime],
        max_games: int,
    ) -> None:
        self.store, self.games, self.clock = store, games, clock
        self.shelf = Shelf(store.games, games)
        self._compose, self._chance, self._max_games = compose, chance, max_games

    async def open(self, address: Address) -> Match:
        """Return a game that exists only once a command on it commits."""
        if await self.store.games.count_live(address.guild) >= self._max_games:
            raise Illegal(
                f"This server already has {self._max_games} live games, which is its limit. "
                "Finish one with /game end, or ask the host to raise PICKET_MAX_GAMES."
            )
        game = self.games[address.kind]
        return Match(address, game, game.new_table(address.game))

    async def run(self, match: Match, order: Order) -> Outcome:
        """Decide and commit, holding the match's lock. After an exception, load the match again."""
        command, table = order.command, match.table
        play = Play(
            match.game, table, match.vault, self._chance, command, order.actor, order.cause, self.clock(),
            manager=order.manager, side=order.side,
        )  # fmt: skip
        change = Commit(match.address, new=table.steps == 0, used_note=order.note)
        before = (match.game.owed(table) if not table.ended else [], table.remind_hours)
        # Off the shelf, so that nobody reads what is not yet committed.
        self.shelf.drop(match.address)
        try:
            note = await self._decide(play)
            posts = self._compose(play, command) if play.events and not play.erase else []
            due = next_reminder(table, play.at) if play.events else None
            if play.events:
                self._add_step(change, match, play, posts)
                owed = match.game.owed(table) if not table.ended else []
                change.owed = owed if owed != before[0] else None
            if isinstance(command, Nudge) or (play.events and (before[1] or table.remind_hours)):
                change.remind_at = (due,)
            moved_on = bool(play.events) and match.vault.late.pop(order.actor.id, None) is not None
            if moved_on or play.vault_changed:
                change.vault = match.vault.model_dump_json().encode()
            if not play.erase and (change.step or change.vault or change.remind_at or change.used_note):
                await self.store.games.commit(change)
        except Exception:
            if not (play.events or play.vault_changed or change.new):
                self.shelf.put(match)
            raise
        match.unsent += posts
        if not play.erase:
            self.shelf.put(match)
        return Outcome(match, play, note, due)

    async def _decide(self, play: Play[Any]) -> Note | None:
        if play.command.needs_history(play.table):
            history = await self.store.games.history(play.table.id)
            play.history = await asyncio.to_thread(lambda: [json.loads(step) for step in history])
        elif not play.command.heavy:
            return conduct(play)
        return await asyncio.to_thread(conduct, play)

    def _add_step(self, change: Commit, match: Match, play: Play[Any], posts: list[Post]) -> None:
        step, table = play.step(), match.table
        table.steps = change.number = step.number
        change.cause, change.ended = step.cause, table.ended
        change.step = step.model_dump_json().encode()
        change.posts = [post.model_dump_json().encode() for post in posts]
        match.since_snapshot += 1
        match.bytes_to_snapshot -= len(change.step)
        due = match.bytes_to_snapshot <= 0 or match.since_snapshot >= STEPS_PER_SNAPSHOT
        if due or any(isinstance(event, Undone) for event in step.events):
            snapshot = table.model_dump_json().encode()
            change.snapshot = (__version__, snapshot)
            match.since_snapshot, match.bytes_to_snapshot = 0, len(snapshot)

    async def delivered(self, match: Match, message: int | None, *, late: bool = False) -> list[int]:
        """Strike off the first unsent post, and return the messages whose buttons it outdates.

        `late` says that whoever caused it saw no reply, and so may type the command again.
        """
        post, vault = match.unsent.pop(0), None
        if late and post.roller:
            match.vault.late[post.roller] = post
            vault = match.vault.model_dump_json().encode()
        card = (message, post.topic) if message and post.topic is not None else None
        return await self.store.outbox.delivered(
            match.address.game, post.step, post.part, closes=post.closes, card=card, vault=vault
        )
