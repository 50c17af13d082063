//! All that the planner may know of a person's world: names, never contents.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The names that bear on one request.
pub type Catalog = Vec<Name>;

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// As a plan spells it, such as `Documents/Tax`.
    pub path: String,
    /// As a person would say it, such as `Tax`.
    pub label: String,
    pub kind: NameKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NameKind {
    Folder,
    File,
    /// A word that some file's name holds.
    Word,
    Database,
    /// `also_called` are words that agree with it without naming it, such as "spreadsheet".
    Table {
        fields: Vec<crate::Field>,
        also_called: Vec<String>,
    },
    Template,
    Account,
    /// Putting mail in it may be a skill of its own, as for the trash.
    Mailbox {
        has_own_skill: bool,
    },
    Person,
    Webhook,
    /// It cannot be read, for this reason.
    Unusable(String),
}

type Phrases = BTreeMap<String, Vec<String>>;

/// The words of one language for one crate's skills.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lexicon {
    /// By skill id.
    pub skill: Phrases,
    /// By skill id: words that make the skill likelier without asking for it.
    pub hint: Phrases,
    /// By a name that people's places often have: other words for it.
    pub name: Phrases,
    /// By field name.
    pub field: Phrases,
    /// By field name, then by value. A key with commas stands for several values.
    pub value: BTreeMap<String, Phrases>,
    /// By the name of an argument with few values, then by value.
    pub option: BTreeMap<String, Phrases>,
}
