-- A font is one kind of input: a file that parameters name by its SHA-256.
DROP TRIGGER font_added;
DROP TRIGGER font_removed;
ALTER TABLE fonts RENAME TO inputs;
ALTER TABLE font_blobs RENAME TO input_blobs;
ALTER TABLE input_blobs RENAME COLUMN font TO input;
ALTER TABLE atlas_fonts RENAME TO atlas_inputs;
ALTER TABLE atlas_inputs RENAME COLUMN font TO input;

ALTER TABLE inputs ADD COLUMN kind TEXT NOT NULL DEFAULT 'font';  -- As fb_input_kind_name spells it.

-- Every edit of a game's text makes a new lock, so a lock is transient: it goes some time after its last atlas.
ALTER TABLE inputs ADD COLUMN transient INTEGER NOT NULL DEFAULT 0;
ALTER TABLE inputs ADD COLUMN unused_since INTEGER;  -- Set only while a transient input has no atlas.
CREATE INDEX unused_inputs ON inputs (unused_since, size) WHERE unused_since NOTNULL;

CREATE TRIGGER input_used AFTER INSERT ON atlas_inputs BEGIN
    UPDATE inputs SET unused_since = NULL WHERE seq = new.input AND unused_since NOTNULL;
END;
CREATE TRIGGER input_unused AFTER DELETE ON atlas_inputs BEGIN
    UPDATE inputs SET unused_since = unixepoch()
    WHERE seq = old.input AND transient AND NOT EXISTS (SELECT 1 FROM atlas_inputs WHERE input = old.input);
END;

-- The transient inputs that unfinished jobs need, which stay whatever their age. They need not be stored yet.
CREATE TABLE job_inputs (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    id  TEXT NOT NULL,
    PRIMARY KEY (job, id)
) STRICT, WITHOUT ROWID;

-- Of every kind, fonts too.
ALTER TABLE totals ADD COLUMN inputs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE totals ADD COLUMN input_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE totals SET inputs = fonts, input_bytes = font_bytes;

CREATE TRIGGER input_added AFTER INSERT ON inputs BEGIN
    UPDATE totals SET inputs = inputs + 1, input_bytes = input_bytes + new.size,
                      fonts = fonts + (new.kind = 'font'), font_bytes = font_bytes + (new.kind = 'font') * new.size;
END;
CREATE TRIGGER input_recognised AFTER UPDATE OF kind ON inputs WHEN new.kind = 'font' AND old.kind != 'font' BEGIN
    UPDATE totals SET fonts = fonts + 1, font_bytes = font_bytes + new.size;
END;
CREATE TRIGGER input_removed AFTER DELETE ON inputs BEGIN
    UPDATE totals SET inputs = inputs - 1, input_bytes = input_bytes - old.size,
                      fonts = fonts - (old.kind = 'font'), font_bytes = font_bytes - (old.kind = 'font') * old.size;
END;
