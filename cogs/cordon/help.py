"""The /help topics: a few subjects, and each rule with where its parts come from."""

import data
from bot.core.text import bold, lines

_SOURCES = {
    "mission": "Jay White's mission",
    "core": "Core rule, not checked against the rulebook",
    "ruling": "Our ruling",
}


def topics() -> dict[str, tuple[str, str]]:
    table = data.table("cordon_help")
    subjects = {name: (subject["title"], subject["text"]) for name, subject in table["subjects"].items()}
    return subjects | {
        number: (
            f"{number}: {rule['title']}",
            lines(*(f"{bold(source)}: {rule[part]}" for part, source in _SOURCES.items() if part in rule)),
        )
        for number, rule in table["rules"].items()
    }
