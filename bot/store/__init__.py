"""The SQLite database: steps, snapshots, outbox, drafts and migrations."""
