-- The names that people give to atlases.
CREATE TABLE names (
    name       TEXT PRIMARY KEY,
    key        TEXT NOT NULL,  -- Of the atlas.
    updated_at INTEGER NOT NULL DEFAULT (unixepoch()),
    -- 1 for what this node last saw in the shared bucket, which keeps the atlas's files. Such a row only serves
    -- searches: it may be out of date, and its atlas need not be here.
    shared     INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX names_by_key ON names (key);

-- The atlases that must not be evicted, forgotten or deleted. A key comes once for each of its names.
CREATE VIEW named_atlases AS SELECT key, name FROM names WHERE NOT shared;
