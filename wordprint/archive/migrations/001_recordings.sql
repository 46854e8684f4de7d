CREATE TABLE properties (
    name TEXT PRIMARY KEY,
    value NOT NULL
) WITHOUT ROWID;

CREATE TABLE recordings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of indexing
    id TEXT NOT NULL UNIQUE,
    show TEXT,
    date TEXT,
    source TEXT,
    stem TEXT,  -- the name of the file, where the id comes from it
    digest TEXT NOT NULL,
    words INTEGER NOT NULL
);
CREATE INDEX recordings_by_stem ON recordings (stem);

CREATE TABLE turns (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    place INTEGER NOT NULL,
    label TEXT,
    text TEXT NOT NULL,
    start REAL,
    "end" REAL,
    role TEXT,
    PRIMARY KEY (recording, place)
);

-- The labels that are known to be people. Placeholders and guesses have no row.
CREATE TABLE speakers (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    label TEXT NOT NULL,
    person TEXT NOT NULL,  -- what all spellings of the name have in common
    PRIMARY KEY (recording, label)
) WITHOUT ROWID;
CREATE INDEX speakers_by_person ON speakers (person);

-- Arrays in NumPy's .npz format.
CREATE TABLE fitted (
    name TEXT PRIMARY KEY,
    arrays BLOB NOT NULL
);
