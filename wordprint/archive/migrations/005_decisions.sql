-- The labels that an indexed file gives as names. `speakers` follows from these, the decisions and the aliases.
CREATE TABLE written (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    label TEXT NOT NULL,
    role TEXT,
    since TEXT NOT NULL,
    PRIMARY KEY (recording, label)
) WITHOUT ROWID;
INSERT INTO written SELECT recording, label, NULL, '' FROM speakers;

ALTER TABLE speakers ADD COLUMN name TEXT;
UPDATE speakers SET name = label;
ALTER TABLE turns ADD COLUMN moved_to TEXT;  -- stands for the label, where a decision reassigned the turn
ALTER TABLE recordings ADD COLUMN sketch TEXT;  -- of all its speech, where it must be recognised later

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    label TEXT NOT NULL,
    name TEXT,  -- null for nobody
    ruled_out INTEGER NOT NULL,
    turn INTEGER,
    fingerprint TEXT NOT NULL,
    made TEXT NOT NULL,  -- the same for decisions that were made together
    undone TEXT
);
CREATE INDEX decisions_by_recording ON decisions (recording);
CREATE INDEX decisions_by_time ON decisions (made);

-- A name that someone chose is an alias of itself.
CREATE TABLE aliases (
    key TEXT PRIMARY KEY,  -- as `person` in speakers
    spelling TEXT NOT NULL,
    name TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE forgotten (
    digest TEXT PRIMARY KEY,  -- of the key of one of their names
    person TEXT NOT NULL  -- the digest of their main name
) WITHOUT ROWID;

CREATE TABLE forgotten_speech (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    turn INTEGER NOT NULL,  -- 0 for a whole label
    person TEXT NOT NULL,  -- as in forgotten
    PRIMARY KEY (recording, fingerprint, turn)
) WITHOUT ROWID;

-- Speech that is long enough to be known in any recording. These outlast the recording that it came from.
CREATE TABLE forgotten_labels (
    fingerprint TEXT NOT NULL,
    person TEXT NOT NULL,
    PRIMARY KEY (fingerprint, person)
) WITHOUT ROWID;

CREATE TABLE forgotten_runs (
    hash INTEGER NOT NULL,  -- of a few words in a row
    turn INTEGER NOT NULL,  -- the hash of the turn that they are from
    place INTEGER NOT NULL,  -- how many words into it
    length INTEGER NOT NULL,  -- of the turn
    person TEXT NOT NULL,
    PRIMARY KEY (hash, turn, person)
) WITHOUT ROWID;
