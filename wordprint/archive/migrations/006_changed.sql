-- When the transcript, show or date last changed, so that an older export does not undo that.
-- '0' is before any time, but after the '' of an export that gives none.
ALTER TABLE recordings ADD COLUMN changed TEXT NOT NULL DEFAULT '0';
