-- Every payload and vault is AES-GCM ciphertext. Ids, kinds and times are not.

CREATE TABLE key_check (payload BLOB NOT NULL);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    kind TEXT NOT NULL,
    live INTEGER NOT NULL,
    remind_at REAL,
    vault BLOB NOT NULL
);
CREATE UNIQUE INDEX one_live_game ON games (channel, kind) WHERE live;
CREATE INDEX games_by_channel ON games (channel);
CREATE INDEX games_by_guild ON games (guild, live);
CREATE INDEX games_by_reminder ON games (remind_at) WHERE remind_at IS NOT NULL;

CREATE TABLE steps (
    cause INTEGER PRIMARY KEY, -- the interaction, which so takes effect at most once
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    payload BLOB NOT NULL,
    UNIQUE (game, number)
);

-- Disposable: one written by another version is ignored.
CREATE TABLE snapshots (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    version TEXT NOT NULL,
    payload BLOB NOT NULL
);

CREATE TABLE outbox (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    step INTEGER NOT NULL,
    part INTEGER NOT NULL,
    parked INTEGER NOT NULL DEFAULT 0, -- refused by Discord: it waits for an interaction in the channel
    payload BLOB NOT NULL,
    UNIQUE (game, step, part)
);

-- Public messages that still have buttons.
-- The key's columns come first, or SQLite 3.40's integrity check calls the table corrupt.
CREATE TABLE cards (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    outdated INTEGER NOT NULL,
    message INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    PRIMARY KEY (game, outdated, message)
) WITHOUT ROWID;
CREATE INDEX outdated_cards ON cards (outdated) WHERE outdated;

-- What the buttons of a private reply do.
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    game INTEGER REFERENCES games ON DELETE CASCADE,
    saved REAL NOT NULL,
    payload BLOB NOT NULL
);
CREATE INDEX notes_by_game ON notes (game);

-- What a player sent outside any game.
CREATE TABLE drafts (
    player INTEGER NOT NULL,
    name TEXT NOT NULL,
    saved REAL NOT NULL,
    payload BLOB NOT NULL,
    PRIMARY KEY (player, name)
);

-- Games that wait for a player's direct message.
CREATE TABLE inbox (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    player INTEGER NOT NULL,
    PRIMARY KEY (game, player)
) WITHOUT ROWID;
CREATE INDEX inbox_by_player ON inbox (player);

-- Guilds that removed the bot, and channels that were deleted. Their games are erased 30 days later.
CREATE TABLE departed (guild INTEGER PRIMARY KEY, since REAL NOT NULL);
CREATE TABLE deleted (channel INTEGER PRIMARY KEY, since REAL NOT NULL);

-- Has a row while the files may still hold traces of an erased game.
CREATE TABLE unscrubbed (due INTEGER PRIMARY KEY);
CREATE TRIGGER scrub_erased_games AFTER DELETE ON games BEGIN INSERT OR IGNORE INTO unscrubbed VALUES (1); END;
