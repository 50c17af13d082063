-- The index of the plan's step that an effect comes from. Older tasks tell their steps apart by domain alone.
ALTER TABLE effects ADD COLUMN step INTEGER NOT NULL DEFAULT 0;
UPDATE effects SET step = iif(domain IN ('table', 'page'), 1, 2) WHERE domain != 'file';

-- A JSON list of the recipients that an unfinished send has reached.
ALTER TABLE effects ADD COLUMN reached TEXT;

-- The table rows that a task's effects were made from, as hashes.
CREATE TABLE premises (
    task    TEXT NOT NULL,
    step    INTEGER NOT NULL, -- the step that read them
    applied INTEGER NOT NULL, -- how many of the task's own effects were in force then
    rows    BLOB NOT NULL,    -- for each row, eight bytes of its key's hash and eight of its cells'
    PRIMARY KEY (task, step)
) STRICT;
