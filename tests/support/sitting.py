"""A game played on the rules alone, with no Discord and no database."""

import json
import random
from datetime import UTC, datetime

from bot.core.conduct import conduct, prompt_of
from bot.core.events import Step
from bot.core.export import write_export
from bot.core.happenings import SeedOpened
from bot.core.play import Play, Vault
from bot.core.records import Player
from bot.core.refusals import Refusal
from bot.core.replay import replay
from bot.core.verify import read_export, verify

ONE, TWO, THREE, FOUR = (Player(id=number, name=f"Player {number}") for number in range(1, 5))
NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


class Sitting:
    def __init__(self, game, seed=1):
        self.game, self.table, self.vault = game, game.new_table(1000), Vault()
        self.chance, self.history, self.cause = random.Random(seed), [], 1000
        self.events = []  # of the latest command

    @property
    def state(self):
        return self.table.state

    def run(self, player, command, side=None, *, manager=False):
        """Return the command's note. A refusal is raised, and changes nothing."""
        self.cause += 1
        vault = self.vault.model_copy(deep=True)
        play = Play(
            self.game, self.table, vault, self.chance, command, player, self.cause, NOON,
            manager=manager, side=side, history=list(self.history),
        )  # fmt: skip
        try:
            note = conduct(play)
        except Refusal:
            if play.events:
                self.table = self.replayed()
            raise
        self.vault, self.events = vault, play.events
        if play.events:
            self.history.append(json.loads(play.step().model_dump_json()))
            self.table.steps += 1
        return note

    def take(self, player, offer, **values):
        return self.run(player, offer.command.completed(values), offer.side)

    def offers(self):
        """Return every live offer, in all topics."""
        prompts = (prompt_of(self.game, self.table, topic) for topic in self.table.prompts)
        return [offer for prompt in prompts for offer in prompt.offers]

    def replayed(self):
        return replay(self.game.new_table(1000), [Step.model_validate(step) for step in self.history])

    def export(self):
        """Return the game so far as an export with its seed opened, leaving the game as it is."""
        steps = list(self.history)
        if not self.table.ended:
            opened = SeedOpened(seed=self.vault.seed, rolls=self.table.rolls)
            last = Step(number=len(steps) + 1, cause=1, at=NOON, player=None, side=None, events=[opened])
            steps.append(last.model_dump(mode="json"))
        return json.loads(write_export(self.table.id, self.game.kind, steps))

    def verify(self, document=None):
        return verify(read_export(document or self.export()), {self.game.kind: self.game})
