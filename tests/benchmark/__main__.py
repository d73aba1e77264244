"""Measures Picket beside two baselines, and prints the table in docs/performance.md. It needs Linux."""

import argparse
import asyncio
import gc
import os
import platform
import re
import sqlite3
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmark import crowd, replies


def ms(seconds):
    return f"{seconds * 1000:.2f} ms" if seconds < 0.01 else f"{seconds * 1000:,.0f} ms"


def target(text, met):
    return f"{text}: {'met' if met else '**missed**'}"


def ratio(what, seconds, base, of, most):
    times = seconds / base
    return what, f"{ms(seconds)}, {times:.2f} × {of}", target(f"at most {most} ×", times <= most)


def reply_rows(took, events):
    dice, campaign = took["dice"], f"a campaign of {events:,} events and 600 units"
    yield "Bare discord.py bot", ms(took["bare"]), ""
    yield "Dice bot: rolls with `d20` and commits a row", ms(dice), ""
    yield ratio("Resolving `/search`, new game of 60 units", took["search"], dice, "the dice bot", 2)
    yield ratio("`/spot`, 12 markers", took["spot"], dice, "the dice bot", 2)
    yield ratio(f"Resolving `/search`, {campaign}", took["campaign"], took["search"], "the new game", 1.3)
    yield ratio("That campaign's first command after a restart", took["restart"], dice, "the dice bot", 25)


def crowd_rows(load, games, seconds):
    what = f"{games:,} live games, {crowd.RATE} commands a second for {seconds} s"
    yield what, f"{load.lost} of {load.commands:,} lost", target("nothing lost", not load.lost)
    yield (
        "… reply",
        f"median {ms(load.median)}, p99 {ms(load.p99)}",
        target("p99 under 100 ms", load.p99 < 0.1),
    )
    yield "… peak memory", f"{load.mebibytes:.0f} MiB", target("under 200 MiB", load.mebibytes < 200)
    lag = f"median {ms(median(load.lags))}, longest {ms(load.lags[-1])}"
    yield f"… outbox lag, for {len(load.lags):,} failed replies", lag, ""
    yield "… requests refused with 429", f"{load.throttled}", ""
    yield "… old cards still to lose their buttons at the end", f"{load.untidied:,}", ""
    yield "The same games, flat out", f"{load.flat_out:.0f} commands a second", ""
    yield "Their database", f"{load.database_mebibytes:.0f} MiB", ""
    yield "`/game forget`, which rewrites it", ms(load.erasing), ""
    launch = f"Launch to the first answer, with {games:,} games"
    yield ratio(launch, load.launch, load.launch_empty, f"with none ({ms(load.launch_empty)})", 1.2)


def hardware():
    named = re.search(r"^(?:model name|Model)\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"Measured on {named[1] if named else platform.machine()}, {os.cpu_count()} cores, Linux, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["replies", "crowd"])
    parser.add_argument("--rounds", type=int, default=40, help="of 12 commands for each bot")
    parser.add_argument("--pause", type=float, default=10, help="milliseconds before each timed command")
    parser.add_argument("--events", type=int, default=20_000)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--unpinned", action="store_true", help="let bots and stand-in share the cores")
    given, rows = parser.parse_args(), [("figure", "measured", "target"), ("---",) * 3]
    if not given.unpinned:
        # The stand-in is no part of a host, so it must not take the bot's core.
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[:1])
        os.environ["STAND_IN_BOT_CORE"] = str(cores[-1])
    gc.disable()  # A pause of the stand-in's would be counted against the bot.
    # Not in /tmp, which may be memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(prefix=".benchmark-", dir=Path.cwd()) as folder:
        if given.only != "crowd":
            print("Timing replies…", file=sys.stderr)
            timing = replies.measure(Path(folder), given.rounds, given.events, given.pause / 1000)
            rows += reply_rows(*asyncio.run(timing))
        if given.only != "replies":
            print(f"Loading {given.games:,} games…", file=sys.stderr)
            load = asyncio.run(crowd.measure(Path(folder), given.games, given.seconds))
            rows += crowd_rows(load, given.games, given.seconds)
    print(*(f"| {' | '.join(row)} |" for row in rows), "", hardware(), sep="\n")


if __name__ == "__main__":
    main()
