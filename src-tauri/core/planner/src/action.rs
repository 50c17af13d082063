//! What a request is to do. It is chosen from the person's own words, before any stored name is shown.

use std::fmt::{self, Display, Formatter};

use belay_plan::{Flow, Manifest, Package, ParamKind, Risk, Statement};

use crate::grammar::{literal, one_of};

const QUERY: &str = "SELECT";
pub const ROUTINE: &str = "EVERY";
const CONTINUES: &str = "+ ";
const MOST_VERBS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// It builds on the request before.
    pub continues: bool,
    pub kind: ActionKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActionKind {
    /// The first word of each statement that changes or sends. A question has none.
    Plan(Vec<String>),
    Command(Command),
}

/// What Belay does without a plan.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Thanks,
    Help,
    Undo,
    Redo,
    /// With the period that is asked about.
    History(Option<String>),
}

/// The word that starts a statement for this skill, other than its id.
fn verb(manifest: &Manifest) -> Option<&'static str> {
    Some(match manifest.sql.as_ref()? {
        Statement::Select | Statement::Table { .. } => QUERY,
        Statement::Update { .. } => "UPDATE",
        Statement::Delete => "DELETE",
        Statement::Insert | Statement::Append => "INSERT",
        Statement::Create => "CREATE",
        Statement::AddColumn => "ALTER",
        Statement::Export => "EXPORT",
    })
}

/// Whether to change a file's name or its text is seldom clear without seeing the names. So skills that a statement
/// stands for, and others that change things where they are, count as that statement's verb.
pub fn family(manifest: &Manifest) -> &str {
    let changes_in_place = manifest.risk == Risk::Change && manifest.takes == manifest.gives && !manifest.makes;
    match (&manifest.sql, &manifest.takes) {
        (Some(Statement::Update { .. } | Statement::Delete), _) => verb(manifest).unwrap_or(&manifest.id),
        (None, Flow::Items(_)) if changes_in_place && !manifest.has(ParamKind::Template) => "UPDATE",
        _ => &manifest.id,
    }
}

impl Action {
    pub fn grammar(may_continue: bool, package: &Package) -> String {
        let acting = || package.skills.iter().filter(|manifest| manifest.risk.needs_approval());
        let id = |manifest: &Manifest| match &manifest.prepares[..] {
            [] => literal(&manifest.id),
            later => one_of(later.iter().map(|later| literal(&format!("{}; {later}", manifest.id)))),
        };
        let ids = acting().filter(|manifest| crate::grammar::is_callable(manifest)).map(id);
        let verbs = one_of(acting().filter_map(verb).map(literal).chain(ids));
        let continues = if may_continue { literal(CONTINUES) + "?" } else { String::new() };
        format!(
            r#"start: (command | {continues} ("{ROUTINE}; ")? ("{QUERY}" | VERB ("; " VERB){{0,{}}})) "\n"
command: "THANKS" | "HELP" | "UNDO" | "REDO" | "HISTORY" (" " /'[a-zA-Z0-9 -]{{1,24}}'/)?
VERB: {verbs}
"#,
            MOST_VERBS - 1
        )
    }

    /// Reads what [`Self::grammar`] admits.
    pub fn read(text: &str) -> Self {
        let rest = text.trim_end().trim_start_matches(CONTINUES);
        let verbs = || rest.split("; ").filter(|verb| *verb != QUERY).map(str::to_owned).collect();
        let kind = Command::read(rest).map_or_else(|| ActionKind::Plan(verbs()), ActionKind::Command);
        Self { continues: text.starts_with(CONTINUES), kind }
    }

    /// The action of a whole reply.
    pub fn of(reply: &str, continues: bool, package: &Package) -> Self {
        if let Some(command) = Command::read(reply) {
            return Self { continues: false, kind: ActionKind::Command(command) };
        }
        let outside_quotes: String = reply.split('\'').step_by(2).collect();
        let first_words = outside_quotes.split(';').filter_map(|statement| statement.split_whitespace().next());
        let acts =
            |word: &&str| package.manifest(word).map_or(*word != QUERY, |manifest| manifest.risk.needs_approval());
        Self { continues, kind: ActionKind::Plan(first_words.filter(acts).map(str::to_owned).collect()) }
    }
}

impl Command {
    fn read(text: &str) -> Option<Self> {
        Some(match text {
            "THANKS" => Self::Thanks,
            "HELP" => Self::Help,
            "UNDO" => Self::Undo,
            "REDO" => Self::Redo,
            _ => Self::History(text.strip_prefix("HISTORY")?.split('\'').nth(1).map(str::to_owned)),
        })
    }
}

impl Display for Action {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.continues {
            out.write_str(CONTINUES)?;
        }
        match &self.kind {
            ActionKind::Plan(verbs) if verbs.is_empty() => out.write_str(QUERY),
            ActionKind::Plan(verbs) if verbs[..] == [ROUTINE] => write!(out, "{ROUTINE}; {QUERY}"),
            ActionKind::Plan(verbs) => out.write_str(&verbs.join("; ")),
            ActionKind::Command(Command::Thanks) => out.write_str("THANKS"),
            ActionKind::Command(Command::Help) => out.write_str("HELP"),
            ActionKind::Command(Command::Undo) => out.write_str("UNDO"),
            ActionKind::Command(Command::Redo) => out.write_str("REDO"),
            ActionKind::Command(Command::History(None)) => out.write_str("HISTORY"),
            ActionKind::Command(Command::History(Some(period))) => write!(out, "HISTORY '{period}'"),
        }
    }
}
