"""A game as the referee holds it between commands."""

import json
from dataclasses import dataclass, field
from typing import Any

from bot.core.events import Step
from bot.core.game import Game
from bot.core.play import Vault
from bot.core.replay import replay
from bot.core.table import Table
from bot.referee.posts import Post
from bot.store.games import Address, Stored


class Kept(Vault):
    """The vault, with the rolls whose replies were lost and that were posted late, by player."""

    late: dict[int, Post] = {}


@dataclass(eq=False, repr=False, slots=True)
class Match:
    address: Address
    game: Game[Any]
    table: Table[Any]
    vault: Kept = field(default_factory=Kept)
    unsent: list[Post] = field(default_factory=list)
    since_snapshot: int = 0
    # Once the later steps outweigh the snapshot, a new one is cheaper to write than they are to fold.
    bytes_to_snapshot: int = 0


def unpack(address: Address, game: Game[Any], stored: Stored) -> Match:
    if stored.snapshot:
        table = game.table_type().model_validate_json(stored.snapshot)
    else:
        table = game.new_table(address.game)
    replay(table, [Step.model_validate(json.loads(step)) for step in stored.steps])
    unsent = [Post.model_validate_json(post) for post in stored.posts]
    vault, to_snapshot = Kept.model_validate_json(stored.vault), len(stored.snapshot or b"")
    to_snapshot -= sum(map(len, stored.steps))
    return Match(address, game, table, vault, unsent, len(stored.steps), to_snapshot)
