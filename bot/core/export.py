"""The export file: a game's steps exactly as stored. docs/export.md describes it."""

import hashlib
import json
from collections.abc import Iterator, Sequence

from bot.core.records import Json

FORMAT = "picket-export"
VERSION = 1


def _number(text: str) -> float:
    """Many JSON tools cannot tell 2.0 from 2, so the fingerprint must not."""
    number = float(text)
    return int(number) if number.is_integer() else number


def fingerprints(game: int | str, kind: str, steps: Sequence[Json]) -> Iterator[str]:
    """Yield the fingerprint of no steps, then of one step, and so on to all of them."""
    digest = hashlib.sha256(f"picket-log-v1:{game}:{kind}\n".encode())
    yield digest.hexdigest()
    for step in steps:
        canonical = json.loads(json.dumps(step), parse_float=_number)
        digest.update(json.dumps(canonical, sort_keys=True, separators=(",", ":")).encode() + b"\n")
        yield digest.hexdigest()


def fingerprint(game: int | str, kind: str, steps: Sequence[Json]) -> str:
    return list(fingerprints(game, kind, steps))[-1]


def provable(steps: Sequence[Json], rolls_opened: int) -> Sequence[Json]:
    """Return the steps before the first roll whose seed is still sealed."""
    for place, step in enumerate(steps):
        if any(event["type"] == "rolled" and event["number"] > rolls_opened for event in step["events"]):
            return steps[:place]
    return steps


def write_export(game: int, kind: str, steps: Sequence[Json]) -> bytes:
    """Return the file, with one step to a line so that two exports can be compared by eye."""
    head = {"format": FORMAT, "version": VERSION, "game": str(game), "kind": kind}
    head["fingerprint"] = fingerprint(game, kind, steps)
    body = ",\n".join(json.dumps(step, separators=(",", ":")) for step in steps)
    return f'{json.dumps(head)[:-1]}, "steps": [\n{body}\n]}}\n'.encode()
