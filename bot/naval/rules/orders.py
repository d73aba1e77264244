"""The answer that a standing order gives."""

from pydantic import NonNegativeInt

from bot.naval.rules.base import Frozen, Settings, Weather
from bot.naval.rules.facts import Facts
from bot.naval.rules.odds import worthwhile_flips


class Order(Frozen):
    """Flip none, flip N, or flip up to N if it gains a step."""

    flips: NonNegativeInt = 0
    only_to_gain: bool = False


def ordered_flips(order: Order, own: Facts, enemy: Facts, weather: Weather, settings: Settings) -> int:
    """Return how many units the order flips against the enemy's declaration."""
    if order.only_to_gain:
        return max(flips for flips in worthwhile_flips(own, enemy, weather, settings) if flips <= order.flips)
    return order.flips if own.eligible is None else min(order.flips, own.eligible)
