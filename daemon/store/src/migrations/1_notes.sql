-- One for each project. The worktrees of a repository share it.
CREATE TABLE notebooks (
    id        INTEGER PRIMARY KEY,
    place     TEXT NOT NULL UNIQUE,  -- the project's folder in its main working tree
    folder_id TEXT,                  -- inode and birth time, which survive a rename
    sample    TEXT NOT NULL,         -- JSON: hashes of some of its files, which survive a copy
    next_note INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TABLE notes (
    notebook   INTEGER NOT NULL REFERENCES notebooks,
    id         INTEGER NOT NULL,
    anchor     TEXT NOT NULL,        -- as written; never updated
    kind       TEXT NOT NULL,
    body       TEXT NOT NULL,
    source     TEXT NOT NULL,
    created_at REAL NOT NULL,        -- Unix seconds
    code       INTEGER,              -- hash of the symbol's text when the note was written
    trail      TEXT NOT NULL,        -- JSON: where the symbol went, and how it last looked
    PRIMARY KEY (notebook, id)
) STRICT;

-- Hashes of what an import must not bring in again: forgotten notes, and what was imported before.
CREATE TABLE settled (
    notebook INTEGER NOT NULL REFERENCES notebooks,
    hash     INTEGER NOT NULL,
    PRIMARY KEY (notebook, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE checkpoints (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    notebook   INTEGER NOT NULL REFERENCES notebooks,
    root       TEXT NOT NULL,        -- the working tree that it is of
    label      TEXT NOT NULL,
    ref        TEXT NOT NULL,
    created_at REAL NOT NULL,
    symbols    INTEGER NOT NULL,
    edges      INTEGER NOT NULL,
    cycles     INTEGER NOT NULL,
    state      BLOB NOT NULL
) STRICT;
