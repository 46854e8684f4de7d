CREATE TABLE articles (
    number INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,  -- of the text, whatever its spacing
    date TEXT,
    title TEXT NOT NULL,
    text TEXT NOT NULL
);

-- A wire story is one article that several sources publish.
CREATE TABLE article_sources (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    source TEXT NOT NULL,
    PRIMARY KEY (article, source)
) WITHOUT ROWID;
