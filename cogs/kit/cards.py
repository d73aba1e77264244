"""A step as public cards, built from its events and the public table alone."""

from typing import Any

from bot.core.commands import Command
from bot.core.conduct import prompt_of, waiting
from bot.core.events import CONSENT, MAIN, GameEvent
from bot.core.happenings import Proposed, Reused, Rolled, SeedSealed
from bot.core.offers import Prompt
from bot.core.play import Play
from bot.core.table import Table
from bot.core.text import SMALL, bold, lines, mention, small
from bot.referee.posts import Post
from bot.referee.referee import gist_of
from cogs.kit.buttons import on_card, rows_of
from cogs.kit.front import Front, front_of
from cogs.kit.telling import roll_numbers, tell, tell_all

# One step repeats at most this many prompts; /game status has the rest.
MAX_PROMPTS = 4


def compose(play: Play[Any], command: Command) -> list[Post]:
    front, table, events = front_of(play), play.table, play.events
    rolls = [event.number for event in events if isinstance(event, Rolled | Reused)]
    number, posts = table.steps + 1, []
    if rolls and number == 1:
        # The seal is posted before the first roll, even when one command opens the game and rolls.
        seals = [event for event in events if isinstance(event, SeedSealed)][:1]
        posts.append(Post(step=number, part=0, text=tell(front, seals[0])))
        events = [event for event in events if event is not seals[0]]

    # A request is spelled out by its prompt, wherever its buttons are shown.
    body, notes = _small_print_last(tell_all(front, [e for e in events if not isinstance(e, Proposed)]))
    footer = [f"Step {number}", *roll_numbers(rolls), *["practice"] * table.practice]
    places = {topic: place for place, topic in enumerate(table.prompts)}
    outdated = [topic for topic, cause in table.prompts.items() if cause == play.cause]
    moved = any(isinstance(event, GameEvent) for event in events)  # and so has named its topic
    shown = _prompts(front, play, outdated)
    closes = tuple(places[topic] for topic in dict.fromkeys([*outdated, *shown]))
    for place, (topic, prompt) in enumerate(shown.items() or [(CONSENT, Prompt())]):
        first, players = place == 0, _awaited(table, prompt)
        called = " ".join([prompt.text, *map(mention, players)]).strip()
        if first and called and topic not in (MAIN, CONSENT) and not moved:
            called = lines(bold(front.topic_name(table, topic)), called)
        posts.append(
            Post(
                step=number,
                part=len(posts),
                text=(body + "\n" * bool(body and called)) if first else front.topic_name(table, topic),
                tail=lines(called, notes, small(" · ".join(footer))) if first else called,
                ping=tuple(player for player in players if player != play.caller),
                rows=rows_of(on_card(table, topic, prompt.offers)),
                topic=places[topic] if prompt.offers else None,
                closes=closes if first else (),
                roller=play.caller if rolls and first else None,
                gist=gist_of(command) if rolls and first else "",
            )
        )
    return posts


def _prompts(front: Front[Any], play: Play[Any], outdated: list[str]) -> dict[str, Prompt]:
    """Return the prompt that ends the step's card, then any other that it outdated and that still waits."""
    table = play.table
    lead = next((event.topics[0] for event in reversed(play.events) if event.topics), None)
    shown = {} if lead is None else {lead: prompt_of(front, table, lead)}
    for topic in outdated:
        if topic != lead and (prompt := prompt_of(front, table, topic)).awaited:
            shown[topic] = prompt
    if lead is None and any(event.reshows for event in play.events):
        shown |= waiting(front, table)
    return dict(list(shown.items())[:MAX_PROMPTS])


def _awaited(table: Table[Any], prompt: Prompt) -> list[int]:
    return list(dict.fromkeys(player for side in prompt.awaited for player in table.seats[side]))


def _small_print_last(text: str) -> tuple[str, str]:
    """Seats and seals come before the news among the events, but read better after it."""
    told = text.split("\n")
    news = next((place for place, line in enumerate(told) if not line.startswith(SMALL)), None)
    if news is None:
        return text.replace(SMALL, "", 1), ""
    return "\n".join(told[news:]), "\n".join(told[:news])
