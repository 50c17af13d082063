-- Append-only. Each entry holds a task's whole record at one moment; history shows each task's latest.
CREATE TABLE audit (
    seq     INTEGER PRIMARY KEY,
    time    TEXT NOT NULL,
    task    TEXT NOT NULL,
    salt    TEXT NOT NULL,
    content TEXT NOT NULL,
    digest  TEXT NOT NULL, -- of salt and content
    hash    TEXT NOT NULL  -- of the previous hash, seq, time, task and digest
) STRICT;
CREATE INDEX audit_by_task ON audit (task, seq);

-- An index into the audit log, and the one thing that a crash needs: which wave was open.
CREATE TABLE tasks (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    family    TEXT NOT NULL,
    backward  INTEGER NOT NULL,
    status    TEXT NOT NULL,
    entry     INTEGER NOT NULL,
    open_wave INTEGER
) STRICT;
CREATE INDEX tasks_by_family ON tasks (family);
CREATE INDEX tasks_by_status ON tasks (status);
CREATE INDEX tasks_by_entry ON tasks (entry);

CREATE TABLE effects (
    id       INTEGER PRIMARY KEY,
    task     INTEGER NOT NULL REFERENCES tasks (seq),
    domain   TEXT NOT NULL,
    body     TEXT NOT NULL,
    item     TEXT,
    shown    INTEGER NOT NULL,
    undoable INTEGER NOT NULL,
    wave     INTEGER NOT NULL,
    state    INTEGER NOT NULL, -- 0 pending, 1 applied, 2 skipped, 3 reversed, 4 a send of unknown outcome
    reason   TEXT,
    reverses INTEGER,
    lineage  INTEGER NOT NULL
) STRICT;
CREATE INDEX effects_by_task ON effects (task);

CREATE TABLE answers (
    task    TEXT NOT NULL,
    page    INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (task, page)
) STRICT;
