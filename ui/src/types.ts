// Generated from the Rust types by scripts/fix.

export type Answer = { columns: Array<string>, kinds: Array<FieldKind>, rows: Array<Array<string | null>>, total_rows: number, 
/**
 * An SVG image.
 */
chart: string | null, };

export type Caller = "terminal" | "window";

export type Cause = "malformed" | "no_such_skill" | "unknown_name" | "ambiguous" | "limit" | "denied" | "impossible";

export type Choice = { sentence: Array<Phrase>, plan: unknown, };

export type Detail = { "form": "route", from: string, to: string, } | { "form": "text", removed: Array<string>, added: Array<string>, } | { "form": "mail", from: string, recipients: Array<Recipient>, subject: string, body: string, attachments: Array<string>, } | { "form": "row", table: string, columns: Array<string>, before: Array<string | null> | null, after: Array<string | null> | null, };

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

export type MailAccount = { address: string, password: string, imap: string | null, smtp: string | null, user: string | null, security: string | null, 
/**
 * The SHA-256 of each certificate to trust in place of the system's authorities.
 */
trust: string | null, };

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

export type PlaceKind = "folder" | "database" | "mail" | "webhook";

export type Recipient = { address: string, is_copied: boolean, 
/**
 * The account has not lately written to it.
 */
is_new: boolean, };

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
preview: string | null, undoable: boolean, 
/**
 * Why no standing consent will do.
 */
needs_a_person: Array<string>, 
/**
 * The hash of the table rows that its sends were made from.
 */
relies_on: string | null, held_until: string | null, 
/**
 * It was asked for in words, so more words can answer a question about it.
 */
is_in_words: boolean, unticked: Array<string>, approved_by: Caller | null, 
/**
 * For an undo, redo or rollback: the task that first made the change.
 */
original: string | null, 
/**
 * Its effects take the original change back.
 */
backward: boolean, total_effects: number, applied: number, skipped: number, timing: Timing, };

export type Status = "done" | "previewed" | "rejected" | "awaiting_approval" | "needs_answer" | "unsupported" | "refused" | "conflict" | "failed" | "running" | "interrupted" | "held" | "send_unknown";

export type TaskKind = "request" | "undo" | "redo" | "rollback";

export type Template = { name: string, text: string, };

export type Timing = { load_ms: number, plan_ms: number, preview_ms: number, execute_ms: number, };

export type Update = { label: string, done: number, total: number | null, in_bytes: boolean, 
/**
 * What the model has written so far.
 */
draft: string, };
