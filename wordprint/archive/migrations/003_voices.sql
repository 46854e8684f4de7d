CREATE TABLE voices (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    label TEXT NOT NULL,
    model TEXT NOT NULL,  -- what made the embedding, or 'cepstra' for the frames that GSV is fitted on
    timing TEXT NOT NULL,  -- a digest of when the label speaks, which the voice was taken from
    seconds REAL NOT NULL,
    array BLOB NOT NULL,  -- in NumPy's .npy format
    PRIMARY KEY (recording, label, model)
);
