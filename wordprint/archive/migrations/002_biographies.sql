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

-- The names that an unfinished run could not resolve, so that it need not ask about them again.
CREATE TABLE doubts (
    question TEXT PRIMARY KEY,
    answer TEXT NOT NULL
) WITHOUT ROWID;
