// Generated from the Rust types by scripts/fix.

export type Answer = { columns: Array<string>, kinds: Array<FieldKind>, rows: Array<Array<string | null>>, total_rows: number, 
/**
 * An SVG image.
 */
chart: string | null, };

export type Caller = "terminal" | "window";

export type Cause = "malformed" | "no_such_skill" | "unknown_name" | "ambiguous" | "limit" | "denied" | "impossible";

export type Choice = { sentence: Array<Phrase>, plan: unknown, };

export type Detail = { "form": "route", from: string, to: string, } | { "form": "text", removed: Array<string>, added: Array<string>, } | { "form": "row", table: string, columns: Array<string>, before: Array<string | null> | null, after: Array<string | null> | null, };

export type EffectView = { kind: string, verb: string, summary: string, undoable: boolean, note: string | null, detail: Detail | null, 
/**
 * The key by which it can be unticked.
 */
item: string | null, applied: boolean, 
/**
 * Why it was left alone.
 */
skipped: string | null, };

export type FieldKind = "text" | "number" | "size" | "date" | "flag";

export type ModelInfo = { id: string, name: string, about: string, download_bytes: number, memory_gb: number, installed: boolean, in_use: boolean, 
/**
 * The best that this machine's memory allows.
 */
recommended: boolean, };

export type Naming = { 
/**
 * By default its own.
 */
name: string | null, read_only: boolean, };

export type Part = { "part": "words", "text": string } | { "part": "choice", "text": string };

export type Phrase = Array<Part>;

export type Place = { name: string, kind: PlaceKind, 
/**
 * A path or a server's address, never with a secret in it.
 */
address: string, read_only: boolean, 
/**
 * The secret store holds something for it.
 */
has_secret: boolean, };

export type PlaceKind = "folder" | "database";

export type Report = { title: string, tables: Array<Answer>, effects: Array<EffectView>, can_undo: boolean, can_redo: boolean, id: string, status: Status, message: string, kind: TaskKind, 
/**
 * What was asked, in the person's words if there were any.
 */
request: string, created: string, caller: Caller, plan: unknown, sentence: Array<Phrase>, assumptions: Array<string>, 
/**
 * The answers that a question offers.
 */
choices: Array<Choice>, refusal: Cause | null, 
/**
 * The levels that its risk class calls for.
 */
levels: Array<number>, 
/**
 * What the approving button says.
 */
action: string | null, 
/**
 * The hash of all its effects, which is what an approval is of.
 */
preview: string | null, undoable: boolean, unticked: Array<string>, approved_by: Caller | null, 
/**
 * For an undo, redo or rollback: the task that first made the change.
 */
original: string | null, 
/**
 * Its effects take the original change back.
 */
backward: boolean, total_effects: number, applied: number, skipped: number, timing: Timing, };

export type Status = "done" | "previewed" | "rejected" | "awaiting_approval" | "needs_answer" | "unsupported" | "refused" | "conflict" | "failed" | "running" | "interrupted";

export type TaskKind = "request" | "undo" | "redo" | "rollback";

export type Timing = { load_ms: number, plan_ms: number, preview_ms: number, execute_ms: number, };

export type Update = { label: string, done: number, total: number | null, in_bytes: boolean, };
