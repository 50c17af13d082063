//! What a stretch of a request can mean, and how bad it is to leave it unused.

use belay_intent::{Marker, Op, Package};

/// Costs are in nats, so that they add to the model's.
pub mod weight {
    pub const NONE: f32 = 0.0;
    pub const SLIGHT: f32 = 1.0;
    pub const UNKNOWN: f32 = 3.0;
    pub const CUE: f32 = 5.0;
    pub const ESSENTIAL: f32 = 8.0;
}

/// A set of a request's words, one bit each.
pub type Words = u128;

/// Words from `start` up to, and not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub span: Span,
    pub meaning: Meaning,
    /// For a loose match: another number, a slip of the finger.
    pub cost: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Filler,
    Clause,
    And,
    Or,
    Not,
    Between,
    Question,
    Speaker,
    /// A wish can follow it in the passive, or as a gerund.
    Auxiliary,
    /// "Well", before a question.
    Opener,
    /// "Only", "the ones": its clause says which.
    Narrowing,
    /// "For the", before someone who is no part of the task.
    Beneficiary,
    Story,
    /// It shows that a clause is a statement.
    Telling,
    /// It shows that a clause is a wish.
    Asking,
    /// It starts a clause even where no comma does.
    Pivot,
    /// "Them".
    Referring,
    Article,
    SuchAs,
    Indefinite,
    Slash,
    Counter,
    AndSoOn,
    Ago,
    Recent,
    Vague,
    Beyond,
    /// A wish to know what Belay can do.
    Help,
    /// What follows is to be passed on.
    Quoting,
    Missing,
    Clear,
    Becomes,
    PerCent,
    /// "Yes" or "no".
    Switch(bool),
    /// A sign, or a whole step such as "+100%".
    Change(String),
    Operator(String),
    Marker(Marker),
    Op(Op),
    TimeOp(Op),
    Extreme {
        is_time: bool,
        descending: bool,
    },
    TimeUnit(String),
    SizeUnit(String),
    Month(i8),
    Quarter(i8),
    Skill(String),
    Hint(String),
    Field(String),
    /// One of an argument's few values.
    Option {
        param: String,
        value: String,
    },
    /// Values of one field, any of which will do.
    Choice {
        field: String,
        values: Vec<String>,
    },
    /// Another word for a name in the catalog.
    Alias(String),
    /// An index into the catalog.
    Name(usize),
    /// The table at this index of the catalog, by name or by what kind of thing it is.
    Table(usize),
    AboutTable(usize),
    Column(String),
    /// A table or link on the way to this field.
    Via(String),
    /// The things that this field numbers.
    Numbered(String),
    /// A value that a column holds, or a word of one. "Unpaid" denies "paid".
    Value {
        field: String,
        value: String,
        is_whole: bool,
        is_denied: bool,
    },
    Idiom {
        field: String,
        words: String,
        is_denied: bool,
    },
    /// A name as it was said, an address, or "me".
    Person(String),
    /// A path that was spelt out.
    Path(String),
    Literal(String),
    Quoted,
    Number(String),
    Percent(String),
    Size(String),
    Period(String),
    /// "30 days ago".
    Age(String),
}

impl Span {
    pub fn word(index: usize) -> Self {
        Self { start: index, end: index + 1 }
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn words(self) -> Words {
        (self.start..self.end).fold(0, |words, index| words | 1 << index)
    }

    pub fn joined(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn holds(self, other: Self) -> bool {
        self.joined(other) == self
    }

    /// The words between the two, or `None` if they overlap.
    pub fn gap(self, other: Self) -> Option<Self> {
        let (start, end) = (self.end.min(other.end), self.start.max(other.start));
        (start <= end).then_some(Self { start, end })
    }
}

pub trait AllWords {
    fn all_words(self) -> Words;
}

impl<'a, I: Iterator<Item = &'a Finding>> AllWords for I {
    fn all_words(self) -> Words {
        self.fold(0, |words, finding| words | finding.span.words())
    }
}

impl Meaning {
    pub fn weight(&self) -> f32 {
        match self {
            Self::Filler
            | Self::Clause
            | Self::Help
            | Self::Pivot
            | Self::Auxiliary
            | Self::Opener
            | Self::Narrowing
            | Self::Beneficiary
            | Self::Telling
            | Self::Asking
            | Self::Referring
            | Self::Article
            | Self::Question
            | Self::And
            | Self::Slash
            | Self::Marker(_)
            | Self::SuchAs
            | Self::Speaker => weight::NONE,
            Self::Field(_) => weight::SLIGHT,
            Self::Story
            | Self::Hint(_)
            | Self::Alias(_)
            | Self::Literal(_)
            | Self::Recent
            | Self::Ago
            | Self::Counter => weight::UNKNOWN,
            Self::Clear | Self::Becomes | Self::Switch(_) | Self::Change(_) | Self::Operator(_) => weight::UNKNOWN,
            Self::AboutTable(_) | Self::Column(_) | Self::Via(_) | Self::Numbered(_) => weight::UNKNOWN,
            Self::Value { .. } | Self::Idiom { .. } | Self::Person(_) => weight::CUE,
            Self::Quoting => weight::SLIGHT,
            Self::AndSoOn
            | Self::Indefinite
            | Self::Or
            | Self::Between
            | Self::Vague
            | Self::Op(_)
            | Self::TimeOp(_)
            | Self::Option { .. }
            | Self::Table(_)
            | Self::Missing
            | Self::PerCent => weight::CUE,
            Self::TimeUnit(_)
            | Self::SizeUnit(_)
            | Self::Month(_)
            | Self::Quarter(_)
            | Self::Extreme { .. }
            | Self::Beyond => weight::CUE,
            Self::Not | Self::Skill(_) | Self::Choice { .. } | Self::Name(_) | Self::Path(_) | Self::Quoted => {
                weight::ESSENTIAL
            }
            Self::Number(_) | Self::Percent(_) | Self::Size(_) | Self::Period(_) | Self::Age(_) => weight::ESSENTIAL,
        }
    }

    /// Whether it can stand between a value and a word that qualifies that value.
    pub fn is_connective(&self) -> bool {
        matches!(self, Self::Filler | Self::Marker(_) | Self::Op(_) | Self::TimeOp(_) | Self::Field(_) | Self::Slash)
            || matches!(self, Self::Not | Self::Recent | Self::Between | Self::Column(_) | Self::Becomes)
    }

    /// The field of a table that it is about.
    pub fn column(&self) -> Option<&str> {
        match self {
            Self::Column(field) | Self::Via(field) | Self::Numbered(field) => Some(field),
            Self::Value { field, .. } | Self::Idiom { field, .. } => Some(field),
            _ => None,
        }
    }

    pub fn is_an_action(&self, package: &Package) -> bool {
        matches!(self, Self::Skill(id) if package.acts(id))
    }

    pub fn is_from_a_table(&self) -> bool {
        self.column().is_some() || matches!(self, Self::Table(_) | Self::AboutTable(_))
    }

    /// It matters only in plans that can use it, and elsewhere leaves its words free to be plain text.
    pub fn is_tentative(&self) -> bool {
        self.is_from_a_table()
            || matches!(self, Self::Hint(_) | Self::Alias(_) | Self::Switch(_) | Self::Change(_) | Self::Operator(_))
            || matches!(self, Self::Clear | Self::Becomes | Self::Person(_) | Self::Quoting)
    }
}
