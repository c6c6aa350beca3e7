-- A job's error is stored as its fbd_problem_kind, in place of an HTTP status.
ALTER TABLE jobs RENAME COLUMN error_status TO error_kind;
UPDATE jobs
SET error_kind = CASE error_kind
    WHEN 400 THEN 1 WHEN 401 THEN 2 WHEN 403 THEN 3 WHEN 404 THEN 4 WHEN 405 THEN 5 WHEN 409 THEN 6 WHEN 410 THEN 7
    WHEN 412 THEN 8 WHEN 413 THEN 9 WHEN 422 THEN 10 WHEN 429 THEN 11 WHEN 503 THEN 12 WHEN 507 THEN 13 ELSE 14 END
WHERE error_kind != 0;

-- The values, items and fix of a job's error, as a JSON object, or empty.
ALTER TABLE jobs ADD COLUMN error_details TEXT NOT NULL DEFAULT '';

-- The search text now includes the type and the sizes. The service rebuilds missing labels when it starts.
DELETE FROM atlas_labels;
