-- Migrations run in the order of their numbers, all in one transaction; PRAGMA user_version counts those applied.
-- A released migration never changes.
--
-- Each seq only grows, so lists page by it. Times are Unix seconds. Large values stand apart from rows that change,
-- because SQLite rewrites a whole row to update one column.

CREATE TABLE fonts (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,  -- The file's SHA-256.
    size        INTEGER NOT NULL,
    created_at  INTEGER NOT NULL DEFAULT (unixepoch()),
    description TEXT NOT NULL          -- JSON.
) STRICT;

-- A font that was found damaged has no row here until it is sent again.
CREATE TABLE font_blobs (
    font INTEGER PRIMARY KEY REFERENCES fonts ON DELETE CASCADE,
    data BLOB NOT NULL
) STRICT;

CREATE TABLE atlases (
    seq          INTEGER PRIMARY KEY AUTOINCREMENT,
    key          TEXT NOT NULL UNIQUE,
    engine       TEXT NOT NULL,     -- The fingerprint that the key was made from.
    cached_bytes INTEGER NOT NULL,  -- Of its files but the manifest; 0 once they are evicted.
    last_use     INTEGER NOT NULL,  -- On a counter of uses.
    created_at   INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX atlases_by_use ON atlases (last_use) WHERE cached_bytes > 0;

-- The canonical parameters: with the fonts, all that is needed to bake the files again.
CREATE TABLE atlas_params (
    atlas  INTEGER PRIMARY KEY REFERENCES atlases ON DELETE CASCADE,
    params TEXT NOT NULL
) STRICT;

CREATE TABLE atlas_fonts (
    font  INTEGER NOT NULL REFERENCES fonts,
    atlas INTEGER NOT NULL REFERENCES atlases ON DELETE CASCADE,
    PRIMARY KEY (font, atlas)
) STRICT, WITHOUT ROWID;
CREATE INDEX atlas_fonts_by_atlas ON atlas_fonts (atlas);

-- Within an atlas, seq is the order of its archive.
CREATE TABLE files (
    seq        INTEGER PRIMARY KEY,
    atlas      INTEGER NOT NULL REFERENCES atlases ON DELETE CASCADE,
    name       TEXT NOT NULL,
    role       INTEGER NOT NULL,  -- 0 the manifest, 1 a file that it lists, 2 a file for the service's own use.
    media_type TEXT NOT NULL,
    sha256     TEXT NOT NULL,
    size       INTEGER NOT NULL,
    UNIQUE (atlas, name)
) STRICT;
CREATE UNIQUE INDEX manifests ON files (atlas) WHERE role = 0;

-- Eviction deletes an atlas's rows here, but for its manifest's.
CREATE TABLE file_blobs (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    data BLOB NOT NULL
) STRICT;

-- A running job is 'queued' here: that is what it will be after a restart.
CREATE TABLE jobs (
    seq          INTEGER PRIMARY KEY AUTOINCREMENT,
    key          TEXT NOT NULL UNIQUE,
    atlas_key    TEXT NOT NULL,  -- Differs from key if the engine changed while the job waited.
    state        TEXT NOT NULL CHECK (state IN ('queued', 'done', 'failed', 'cancelled')),
    error_status INTEGER NOT NULL DEFAULT 0,
    error_code   TEXT NOT NULL DEFAULT '',
    error_field  TEXT NOT NULL DEFAULT '',
    error_detail TEXT NOT NULL DEFAULT '',
    created_at   INTEGER NOT NULL DEFAULT (unixepoch()),
    finished_at  INTEGER
) STRICT;
CREATE INDEX jobs_by_atlas ON jobs (atlas_key);
CREATE INDEX jobs_by_end ON jobs (finished_at);

-- Unfinished jobs that a client was promised, and that a restart takes up again.
CREATE TABLE accepted_jobs (
    job    INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    params TEXT NOT NULL
) STRICT;

-- One row, so that reporting these needs no scan.
CREATE TABLE totals (
    fonts           INTEGER NOT NULL,
    font_bytes      INTEGER NOT NULL,
    atlases         INTEGER NOT NULL,
    evicted_atlases INTEGER NOT NULL,
    atlas_bytes     INTEGER NOT NULL
) STRICT;
INSERT INTO totals VALUES (0, 0, 0, 0, 0);

CREATE TRIGGER font_added AFTER INSERT ON fonts BEGIN
    UPDATE totals SET fonts = fonts + 1, font_bytes = font_bytes + new.size;
END;
CREATE TRIGGER font_removed AFTER DELETE ON fonts BEGIN
    UPDATE totals SET fonts = fonts - 1, font_bytes = font_bytes - old.size;
END;
CREATE TRIGGER atlas_added AFTER INSERT ON atlases BEGIN
    UPDATE totals SET atlases = atlases + 1, evicted_atlases = evicted_atlases + (new.cached_bytes = 0),
                      atlas_bytes = atlas_bytes + new.cached_bytes;
END;
CREATE TRIGGER atlas_resized AFTER UPDATE OF cached_bytes ON atlases BEGIN
    UPDATE totals SET evicted_atlases = evicted_atlases + (new.cached_bytes = 0) - (old.cached_bytes = 0),
                      atlas_bytes = atlas_bytes + new.cached_bytes - old.cached_bytes;
END;
CREATE TRIGGER atlas_removed AFTER DELETE ON atlases BEGIN
    UPDATE totals SET atlases = atlases - 1, evicted_atlases = evicted_atlases - (old.cached_bytes = 0),
                      atlas_bytes = atlas_bytes - old.cached_bytes;
    DELETE FROM jobs WHERE atlas_key = old.key AND state = 'done';
END;
