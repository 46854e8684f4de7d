ALTER TABLE decisions ADD COLUMN sentences TEXT;  -- the first and the last, if it is about part of a turn
ALTER TABLE decisions ADD COLUMN to_label TEXT;  -- the label that the speech goes to, in place of a name
