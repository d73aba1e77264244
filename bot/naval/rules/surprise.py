"""Surprise points, and what they buy (N17)."""

from collections.abc import Iterable

from bot.naval.rules.base import BASE, Frozen, Settings, Side
from bot.naval.rules.facts import Facts
from bot.naval.rules.finding import Part, Roll


class SurpriseTotal(Frozen):
    search_number: int  # of the best included section
    enemy_roll: int
    surprised: bool = False

    @property
    def total(self) -> int:
        return BASE.surprised_total if self.surprised else self.search_number + self.enemy_roll


class Surprise(Frozen):
    axis: SurpriseTotal
    allies: SurpriseTotal

    def of(self, side: Side) -> SurpriseTotal:
        return self.axis if side == "axis" else self.allies

    @property
    def points(self) -> int:
        return abs(self.axis.total - self.allies.total)

    @property
    def winner(self) -> Side | None:
        if not self.points:
            return None
        return "axis" if self.axis.total > self.allies.total else "allies"


def surprise_total(
    own: Facts, roll: Roll, included: Iterable[Part], enemy_roll: Roll, settings: Settings
) -> SurpriseTotal:
    return SurpriseTotal(
        search_number=max(map(roll.number_of, included)),
        enemy_roll=enemy_roll.result if settings.surprise_from_modified else enemy_roll.die,
        surprised=own.surprised,
    )


def surprise_buys(points: int) -> dict[str, int]:
    """Return what the points can pay for, with each thing's cost."""
    return {what: cost for what, cost in BASE.surprise_costs.items() if cost <= points}
