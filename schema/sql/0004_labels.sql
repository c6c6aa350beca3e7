-- What lists show and search. A label is a JSON object, and words are the texts that a search looks through, with their
-- case folded. Both follow from other rows: each time the store is opened, store/labels.c makes those that are missing,
-- and that is how the rows of earlier versions get theirs.
--
-- A search matches any part of a word, so it reads all words. The indexes hold them apart from everything else.

ALTER TABLE fonts ADD COLUMN file_name TEXT;  -- The first that the font was sent with.
ALTER TABLE fonts ADD COLUMN words TEXT NOT NULL DEFAULT '';
CREATE INDEX font_words ON fonts (seq, words);

CREATE TABLE atlas_labels (
    atlas  INTEGER PRIMARY KEY REFERENCES atlases ON DELETE CASCADE,
    words  TEXT NOT NULL,
    label  TEXT NOT NULL,
    digest TEXT NOT NULL  -- JSON: what a brief list gives in place of the manifest.
) STRICT;
CREATE INDEX atlas_words ON atlas_labels (atlas, words);

-- A job that failed or was cancelled under an earlier version has no label, since its parameters were not kept.
ALTER TABLE jobs ADD COLUMN words TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN label TEXT;
CREATE INDEX job_words ON jobs (state, seq, words);
