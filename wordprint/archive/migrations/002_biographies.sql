CREATE TABLE biographies (
    person TEXT PRIMARY KEY,  -- as in speakers
    name TEXT NOT NULL,
    title TEXT,
    revision INTEGER,
    url TEXT,
    language TEXT,
    text TEXT NOT NULL
);
CREATE INDEX biographies_by_title ON biographies (title);

-- What an unfinished run has asked Wikipedia, so that the next one need not ask again.
CREATE TABLE lookups (
    question TEXT PRIMARY KEY,
    doubt TEXT  -- null if a biography was found
) WITHOUT ROWID;
