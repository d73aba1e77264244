"""Games and their steps, as bytes. Nothing here knows any rule."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.store.cipher import Cipher
from bot.store.database import Database
from bot.store.errors import AlreadyApplied, StoreError

_ADDRESS = "SELECT id, guild, channel, kind FROM games"


class Address(NamedTuple):
    game: int
    guild: int
    channel: int
    kind: str


@dataclass(frozen=True, slots=True, repr=False)
class Stored:
    vault: bytes
    snapshot: bytes | None
    steps: list[bytes]  # those after the snapshot
    posts: list[bytes]  # those not yet delivered, in order


@dataclass(slots=True, repr=False)
class Commit:
    """All that one command changes. A field left None stays as it is."""

    address: Address
    new: bool = False
    ended: bool = False
    number: int = 0
    cause: int = 0
    step: bytes | None = None
    posts: Sequence[bytes] = ()
    vault: bytes | None = None
    snapshot: tuple[str, bytes] | None = None  # the program's version, and the table
    remind_at: tuple[float | None] | None = None
    owed: Sequence[int] | None = None
    used_note: int | None = None


def read_game(
    connection: sqlite3.Connection, cipher: Cipher, game: int, version: str | None
) -> Stored | None:
    """Return a game, from its snapshot if that version wrote one."""
    found = connection.execute("SELECT vault FROM games WHERE id = ?", [game]).fetchone()
    if found is None:
        return None
    sql = "SELECT number, payload FROM snapshots WHERE game = ? AND version = ?"
    after, snapshot = connection.execute(sql, [game, version]).fetchone() or (0, None)
    posts = connection.execute("SELECT payload FROM outbox WHERE game = ? ORDER BY step, part", [game])
    return Stored(
        cipher.decrypt(found[0], f"vault {game}"),
        snapshot and cipher.decrypt(snapshot, f"snapshot {game} {after}"),
        _steps(connection, cipher, game, after),
        [cipher.decrypt(payload, f"post {game}") for (payload,) in posts],
    )


def _steps(connection: sqlite3.Connection, cipher: Cipher, game: int, after: int) -> list[bytes]:
    sql = "SELECT payload FROM steps WHERE game = ? AND number > ? ORDER BY number"
    rows = enumerate(connection.execute(sql, [game, after]), after + 1)
    # Counting rather than reading the numbers makes a missing step fail to decrypt.
    return [cipher.decrypt(payload, f"step {game} {number}") for number, (payload,) in rows]


class Games:
    def __init__(self, database: Database) -> None:
        self._database, self._cipher = database, database.cipher

    async def _addresses(self, where: str, *values: object) -> list[Address]:
        return [Address(*row) for row in await self._database.rows(f"{_ADDRESS} WHERE {where}", *values)]

    async def find(self, game: int) -> Address | None:
        return next(iter(await self._addresses("id = ?", game)), None)

    async def in_channel(self, channel: int, *, live: bool) -> list[Address]:
        """Return a channel's live or finished games, the newest first."""
        return await self._addresses("channel = ? AND live = ? ORDER BY id DESC", channel, live)

    async def all(self, *, live: bool) -> list[Address]:
        return await self._addresses("live = ?", live)

    async def owed_by(self, player: int) -> list[Address]:
        return await self._addresses(
            "id IN (SELECT game FROM inbox WHERE player = ?) ORDER BY id DESC", player
        )

    async def debtors(self) -> list[tuple[int, int]]:
        """Return each player who owes a direct message, with the oldest game that waits for it."""
        return await self._database.rows("SELECT player, min(game) FROM inbox GROUP BY player")

    async def reminders_due(self, now: float) -> list[Address]:
        return await self._addresses("remind_at <= ? ORDER BY remind_at", now)

    async def reminder_is_due(self, game: int, now: float) -> bool:
        return bool(await self._addresses("id = ? AND remind_at <= ?", game, now))

    async def next_reminder(self, after: float) -> float | None:
        [(due,)] = await self._database.rows("SELECT min(remind_at) FROM games WHERE remind_at > ?", after)
        return None if due is None else float(due)

    async def count_live(self, guild: int) -> int:
        """Leave out games whose channel is deleted, since nobody can end those."""
        sql = (
            "SELECT count(*) FROM games WHERE guild = ? AND live = 1"
            " AND channel NOT IN (SELECT channel FROM deleted)"
        )
        [(count,)] = await self._database.rows(sql, guild)
        return int(count)

    async def load(self, game: int, version: str | None) -> Stored | None:
        return await self._database.read(
            lambda connection: read_game(connection, self._cipher, game, version)
        )

    async def load_live(self, channel: int, kind: str, version: str) -> tuple[Address, Stored] | None:
        """Find and read a channel's live game in one trip, as most commands on a busy host must."""

        def read(connection: sqlite3.Connection) -> tuple[Address, Stored] | None:
            sql = f"{_ADDRESS} WHERE channel = ? AND kind = ? AND live"
            row = connection.execute(sql, [channel, kind]).fetchone()
            stored = row and read_game(connection, self._cipher, row[0], version)
            return (Address(*row), stored) if stored else None

        return await self._database.read(read)

    async def history(self, game: int) -> list[bytes]:
        return await self._database.read(lambda connection: _steps(connection, self._cipher, game, 0))

    async def commit(self, change: Commit) -> None:
        await self._database.write(lambda connection: self._write(connection, change))

    def _write(self, connection: sqlite3.Connection, change: Commit) -> None:
        game, encrypt, execute = change.address.game, self._cipher.encrypt, connection.execute
        if change.step and execute("SELECT 1 FROM steps WHERE cause = ?", [change.cause]).fetchone():
            raise AlreadyApplied
        if change.vault:
            vault = encrypt(change.vault, f"vault {game}")
            if change.new:
                execute("INSERT INTO games VALUES (?, ?, ?, ?, 1, NULL, ?)", [*change.address, vault])
            else:
                execute("UPDATE games SET vault = ? WHERE id = ?", [vault, game])
        if change.step:
            payload = encrypt(change.step, f"step {game} {change.number}")
            execute("INSERT INTO steps VALUES (?, ?, ?, ?)", [change.cause, game, change.number, payload])
        for part, post in enumerate(change.posts):
            payload = encrypt(post, f"post {game}")
            execute("INSERT INTO outbox VALUES (?, ?, ?, 0, ?)", [game, change.number, part, payload])
        if change.snapshot:
            version, table = change.snapshot
            payload = encrypt(table, f"snapshot {game} {change.number}")
            execute("REPLACE INTO snapshots VALUES (?, ?, ?, ?)", [game, change.number, version, payload])
        if change.ended:
            execute("UPDATE games SET live = 0 WHERE id = ?", [game])
            execute("DELETE FROM notes WHERE game = ?", [game])
        if change.remind_at:
            execute("UPDATE games SET remind_at = ? WHERE id = ?", [*change.remind_at, game])
        if change.owed is not None:
            execute("DELETE FROM inbox WHERE game = ?", [game])
            connection.executemany(
                "INSERT INTO inbox VALUES (?, ?)", [(game, player) for player in change.owed]
            )
        if change.used_note is not None:
            execute("DELETE FROM notes WHERE id = ?", [change.used_note])

    async def erase(self, game: int) -> bool:
        """Delete a game. Return whether its traces are gone from the files too; if not, `tidy` finishes."""
        await self._database.change("DELETE FROM games WHERE id = ?", game)
        try:
            return await self._database.scrub()
        except StoreError:
            return False
