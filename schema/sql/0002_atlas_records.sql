-- What outlives an atlas's files is kept compressed, once, and within --history-size. server/store/functions.c has
-- gzip() and sha256().

-- The manifest repeats the parameters, so it stands here with null in their place. It comes first, so that reading it
-- passes over nothing.
CREATE TABLE atlas_records (
    atlas    INTEGER PRIMARY KEY REFERENCES atlases ON DELETE CASCADE,
    manifest BLOB,          -- gzip. NULL if version 1's copy was damaged, until the atlas is baked again.
    params   BLOB NOT NULL  -- gzip, of the canonical parameters: with the fonts, all that a bake needs.
) STRICT;

INSERT INTO atlas_records
SELECT atlas,
       (SELECT gzip(json_replace(CAST(data AS TEXT), '$.params', NULL)) FROM files JOIN file_blobs ON file = seq
        WHERE files.atlas = atlas_params.atlas AND role = 0 AND sha256(data) = files.sha256),
       gzip(params)
FROM atlas_params;
DROP TABLE atlas_params;

-- From this version on, file_blobs holds nothing of an evicted atlas, and a bake counts its manifest in cached_bytes.
-- The atlases that are here keep their cached_bytes, so that the migration evicts none.
DELETE FROM file_blobs
WHERE file IN (SELECT files.seq FROM files JOIN atlases ON atlases.seq = atlas WHERE role = 0 AND cached_bytes = 0);

-- What the atlas takes once it is evicted. Version 1 promised to keep every key, so its atlases have 0: they do not
-- count, and are never forgotten.
ALTER TABLE atlases ADD COLUMN record_bytes INTEGER NOT NULL DEFAULT 0;
CREATE INDEX history_by_use ON atlases (last_use) WHERE cached_bytes = 0 AND record_bytes > 0;

-- The sum of record_bytes over the evicted atlases.
ALTER TABLE totals ADD COLUMN history_bytes INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER history_added AFTER INSERT ON atlases WHEN new.cached_bytes = 0 BEGIN
    UPDATE totals SET history_bytes = history_bytes + new.record_bytes;
END;
CREATE TRIGGER history_resized AFTER UPDATE OF cached_bytes, record_bytes ON atlases BEGIN
    UPDATE totals SET history_bytes = history_bytes + (new.cached_bytes = 0) * new.record_bytes
                                                    - (old.cached_bytes = 0) * old.record_bytes;
END;
CREATE TRIGGER history_removed AFTER DELETE ON atlases WHEN old.cached_bytes = 0 BEGIN
    UPDATE totals SET history_bytes = history_bytes - old.record_bytes;
END;
