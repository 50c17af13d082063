-- The index of the plan's step that an effect comes from. In older tasks, a new step starts where the domain changes.
ALTER TABLE effects ADD COLUMN step INTEGER NOT NULL DEFAULT 0;
UPDATE effects SET step = numbered.step FROM (
    SELECT id, sum(is_first) OVER (PARTITION BY task ORDER BY lineage, id) AS step FROM (
        SELECT id, task, lineage, domain != lag(domain, 1, domain) OVER (PARTITION BY task ORDER BY lineage, id) AS is_first
        FROM effects
    )
) numbered WHERE numbered.id = effects.id AND numbered.step > 0;

-- A JSON list of the recipients that an unfinished send has reached.
ALTER TABLE effects ADD COLUMN reached TEXT;

-- The audit entry at which the task last began to run, or 0. A bare undo goes by it.
ALTER TABLE tasks ADD COLUMN acted INTEGER NOT NULL DEFAULT 0;
UPDATE tasks SET acted = coalesce((
    SELECT max(audit.seq) FROM audit WHERE task = tasks.id AND nullif(content, '') ->> 'status' = 'running'
), 0) WHERE sort != 'question';

-- The table rows that a task's effects were made from, as hashes.
CREATE TABLE premises (
    task    TEXT NOT NULL,
    applied INTEGER NOT NULL, -- how many of the task's own effects were in force when they were read
    step    INTEGER NOT NULL, -- the step that gave them
    rows    BLOB NOT NULL,    -- for each row, the XXH3 of its key and of its cells, little-endian
    PRIMARY KEY (task, applied, step)
) STRICT;

-- A reason is a message, as JSON. A sentence is a message too, once it is a JSON string.
UPDATE effects SET reason = json_quote(reason) WHERE reason IS NOT NULL;
