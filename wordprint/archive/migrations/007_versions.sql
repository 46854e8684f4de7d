-- `upgrading.py` fills these tables from the ones that they replace, and then drops those.
CREATE TABLE new_recordings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of indexing
    id TEXT NOT NULL UNIQUE,
    show TEXT,
    date TEXT,
    source TEXT,
    named_after_file INTEGER NOT NULL,
    given_id TEXT NOT NULL,  -- the id that its file states, or the file's name
    fingerprint TEXT NOT NULL,  -- of all its speech, including what has since been erased
    digest TEXT NOT NULL,
    words INTEGER NOT NULL
);
INSERT INTO new_recordings
SELECT number, id, show, date, source, stem NOT NULL, coalesce(stem, id), '00000000' || coalesce(sketch, ''),
    digest, words
FROM recordings;
DROP TABLE recordings;
ALTER TABLE new_recordings RENAME TO recordings;

ALTER TABLE turns RENAME COLUMN moved_to TO name;  -- whose speech it is, after decisions
ALTER TABLE turns ADD COLUMN written TEXT;  -- the name that an indexed file gives it
ALTER TABLE decisions ADD COLUMN places TEXT NOT NULL DEFAULT '[]';  -- of the turns that it is about
ALTER TABLE voices ADD COLUMN name TEXT;  -- that of most of the label's speech
ALTER TABLE forgotten_speech ADD COLUMN label TEXT;  -- a digest of the label that it had

-- A summary of `turns`. Names are as they were written or typed: `directory.py` says which are one person.
ALTER TABLE speakers RENAME TO old_speakers;
CREATE TABLE speakers (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    name TEXT NOT NULL,
    words INTEGER NOT NULL,
    is_written INTEGER NOT NULL,
    PRIMARY KEY (recording, name)
) WITHOUT ROWID;

CREATE TABLE renamings (
    step INTEGER NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    is_merge INTEGER NOT NULL,
    PRIMARY KEY (step, source)
) WITHOUT ROWID;

ALTER TABLE biographies RENAME TO old_biographies;
DROP INDEX biographies_by_title;
CREATE TABLE biographies (
    key TEXT NOT NULL,  -- what all spellings of the name have in common
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    title TEXT,
    revision INTEGER,
    url TEXT,
    language TEXT,
    PRIMARY KEY (key, name)
);
CREATE INDEX biographies_by_title ON biographies (title);

CREATE TABLE forgotten_names (
    digest TEXT NOT NULL,
    marks TEXT NOT NULL,  -- digests of its title and accents
    person TEXT NOT NULL,  -- the digest of their main name
    PRIMARY KEY (digest, marks)
) WITHOUT ROWID;
INSERT INTO forgotten_names SELECT digest, '', person FROM forgotten;
DROP TABLE forgotten;

-- The names that wordprint has written into copies.
CREATE TABLE guesses (
    recording TEXT NOT NULL,  -- the MinHash of all the speech
    speech TEXT NOT NULL,  -- a quarter of the hashes of the label's word triples
    name TEXT NOT NULL,
    original TEXT,  -- the alias that it replaced, if it was no guess
    UNIQUE (name, recording)
);
