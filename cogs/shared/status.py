"""Where a game stands, with its live buttons again."""

from dataclasses import replace
from typing import Any, ClassVar

from bot.core.commands import Command
from bot.core.conduct import prompt_of, waiting
from bot.core.events import CONSENT, MAIN
from bot.core.offers import Choice, Field, Offer
from bot.core.play import Play
from bot.core.refusals import Stale
from bot.core.seats import side_label
from bot.core.text import bold, code, lines, listed, small
from cogs.kit.buttons import MAX_ROWS, on_card, rows_of
from cogs.kit.front import Screen, front_of


class Status(Command, tag="status"):
    looks: ClassVar[bool] = True
    after_end: ClassVar[bool] = True

    def decide(self, play: Play[Any]) -> Screen:
        front, table = front_of(play), play.table
        own = front.status(play)
        prompts = waiting(front, table) or {MAIN: prompt_of(front, table, MAIN)}
        lead = CONSENT if CONSENT in prompts else next(iter(prompts))
        offers = list(own.offers)
        if len(prompts) > 1:
            places = list(table.prompts)
            choices = tuple(Choice(str(places.index(t)), _name(play, t)) for t in prompts if t != lead)
            pick = Field("topic", "", "pick", required=True, choices=choices)
            offers.insert(
                0, Offer("topic", "Show the buttons for…", ShowPrompt.partial(), pick=pick, steady=True)
            )
        room = MAX_ROWS - len(rows_of(on_card(table, lead, prompts[lead].offers)))
        while len(rows_of((offer.key, offer) for offer in offers)) > room:
            offers.pop()
        labels = [*["practice"] * table.practice, *["finished"] * table.ended]
        text = lines(
            bold(front.title) + (f" ({listed(labels)})" if labels else ""),
            *(
                f"{side_label(front, side)}: {listed(table.names[p] for p in players) or 'nobody'}"
                for side, players in table.seats.items()
            ),
            own.text,
            *(
                lines(None if t in (MAIN, CONSENT) else bold(_name(play, t)), p.text)
                for t, p in prompts.items()
            ),
            None if table.ended else small(f"Step {table.steps} · dice seal {code(table.seal)}"),
        )
        screen = own if isinstance(own, Screen) else Screen("")
        return replace(screen, text=text, offers=tuple(offers), live=(lead,))


class ShowPrompt(Command, tag="show_prompt"):
    looks: ClassVar[bool] = True
    topic: int

    def decide(self, play: Play[Any]) -> Screen:
        topic = dict(enumerate(play.table.prompts)).get(self.topic)
        if topic is None:
            raise Stale
        text = prompt_of(play.game, play.table, topic).text
        return Screen(lines(bold(_name(play, topic)), text), live=(topic,))


def _name(play: Play[Any], topic: str) -> str:
    return "Requests" if topic == CONSENT else front_of(play).topic_name(play.table, topic)
