-- What history is searched by. All of it repeats the task's latest audit entry.
ALTER TABLE tasks ADD COLUMN day TEXT NOT NULL DEFAULT '';    -- on the local calendar
ALTER TABLE tasks ADD COLUMN sort TEXT NOT NULL DEFAULT '';   -- question, change, send or undo
ALTER TABLE tasks ADD COLUMN places TEXT NOT NULL DEFAULT ''; -- each between slashes
ALTER TABLE tasks ADD COLUMN words TEXT NOT NULL DEFAULT '';  -- its request and its message, folded
UPDATE tasks SET (day, sort, words) = (
    SELECT date(time, 'localtime'),
           iif(family != id, 'undo', iif(content ->> 'preview' IS NULL, 'question', 'change')),
           lower((content ->> 'request') || ' ' || (content ->> 'message'))
    FROM audit WHERE audit.seq = entry
);
CREATE INDEX tasks_by_day ON tasks (day, seq);
