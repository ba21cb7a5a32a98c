-- The folders that have written to a notebook, with what identifies each. A notebook keeps all of
-- them, so that a write from one never takes the notes from another.
CREATE TABLE homes (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,  -- the highest wrote last
    notebook  INTEGER NOT NULL REFERENCES notebooks,
    place     TEXT NOT NULL,  -- the project's folder in its main working tree
    folder_id TEXT,           -- inode and birth time, which survive a rename
    commits   TEXT NOT NULL,  -- HEAD and some of its ancestors, newest first, joined by spaces
    sample    TEXT NOT NULL   -- JSON: hashes of some of its files, which survive a copy
) STRICT;

INSERT INTO homes (notebook, place, folder_id, commits, sample)
    SELECT id, place, folder_id, '', sample FROM notebooks;

-- SQLite cannot drop a UNIQUE column in place.
CREATE TABLE new_notebooks (
    id        INTEGER PRIMARY KEY,
    next_note INTEGER NOT NULL DEFAULT 1,
    adopted   INTEGER NOT NULL DEFAULT 0  -- another notebook has a copy of all that is in it
) STRICT;

INSERT INTO new_notebooks (id, next_note) SELECT id, next_note FROM notebooks;
DROP TABLE notebooks;
ALTER TABLE new_notebooks RENAME TO notebooks;
