"""Running one command, and asking what may follow: the whole of a game, with nothing stored or shown."""

from dataclasses import replace
from typing import Any

from bot.core.consent import ConsentAsked, consent_prompt
from bot.core.events import CONSENT
from bot.core.game import Game
from bot.core.happenings import Opened
from bot.core.offers import Note, Prompt
from bot.core.play import Play
from bot.core.refusals import Illegal
from bot.core.seats import PLAY_BOTH, act_for
from bot.core.table import Table


def conduct(play: Play[Any]) -> Note | None:
    """Decide the command. After a refusal, a play that changed anything has spoiled its table and vault."""
    if play.table.ended and not (play.command.after_end or play.command.looks):
        raise Illegal("That game is over. /game log and /game export still show it.")
    if play.table.steps == 0:
        play.record(Opened())
        play.seal_seed()
    if play.side:
        act_for(play, play.side)
    try:
        return play.command.decide(play)
    except ConsentAsked:
        return None


def prompt_of(game: Game[Any], table: Table[Any], topic: str) -> Prompt:
    if topic == CONSENT:
        return consent_prompt(game, table)
    if table.ended:
        return Prompt()
    prompt = game.prompt(table, topic)
    if len(table.ever_sat) == 1 and any(side not in table.ever_sat for side in prompt.awaited):
        return replace(prompt, offers=(*prompt.offers, PLAY_BOTH))
    return prompt


def waiting(game: Game[Any], table: Table[Any]) -> dict[str, Prompt]:
    """Return the prompts that wait for some side, by topic."""
    prompts = {topic: prompt_of(game, table, topic) for topic in table.prompts}
    return {topic: prompt for topic, prompt in prompts.items() if prompt.awaited}
