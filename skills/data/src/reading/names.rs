//! What a column's name suggests about its cells.

use belay_plan::name_words;

use super::currencies;

const CODES: &str = "phone tel telephone mobile fax zip postcode postal iban isbn";
const KEYS: &str = "id key code token sku ref reference hash slug";
const MONEY: &str = "amount total subtotal revenue sales balance price cost fee fees salary tax debit credit budget \
    profit income rent betrag preis saldo montant prix importe valor 金额 总额 单价 价格 余额";
const COUNTS: &str = "id no nr number count quantity qty units year rate percent pct hours age bytes size menge 数量";
const DATES: &str = "date datetime timestamp datum 日期";
const LOOSE_DATES: &str = "time on day due";
const HOURS: &str = "hours hrs overtime stunden heures horas ore uren 工时 小时";

pub struct ColumnName {
    words: Vec<String>,
    declared: Vec<String>,
}

/// How strongly a name says that its column holds dates.
#[derive(Clone, Copy, PartialEq)]
pub enum DateHint {
    None,
    /// `due` may hold a date or an amount.
    Weak,
    Strong,
}

impl ColumnName {
    /// `declared` is the column's type in a database.
    pub fn new(name: &str, declared: &str) -> Self {
        Self { words: name_words(name), declared: name_words(declared) }
    }

    pub fn mentions(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_among(word, list))
    }

    fn ends_in(&self, list: &str) -> bool {
        self.words.last().is_some_and(|word| is_among(word, list))
    }

    /// Its digits are not numbers.
    pub fn is_for_codes(&self) -> bool {
        self.mentions(CODES) && !self.is_for_money()
    }

    pub fn is_for_keys(&self) -> bool {
        self.ends_in(KEYS)
    }

    pub fn is_for_money(&self) -> bool {
        self.mentions(MONEY) || self.declared == ["money"]
    }

    pub fn is_for_hours(&self) -> bool {
        self.mentions(HOURS)
    }

    /// Whether its numbers could be in the currency that another column gives.
    pub fn may_take_a_currency(&self) -> bool {
        let names_its_own = self.words.iter().any(|word| currencies::is_a_code(&word.to_uppercase()));
        let is_a_count = self.ends_in(COUNTS) || self.mentions(COUNTS) && !self.is_for_money();
        !names_its_own && !is_a_count
    }

    pub fn date_hint(&self) -> DateHint {
        let is_a_running_sum = self.words.windows(2).any(|pair| pair == ["to", "date"]);
        let is_declared = self.declared.iter().any(|word| is_among(word, DATES) || word == "time");
        if is_declared || !is_a_running_sum && (self.ends_in(DATES) || self.ends_in("at")) {
            DateHint::Strong
        } else if is_a_running_sum || self.is_for_money() || self.ends_in(COUNTS) || self.mentions("per") {
            DateHint::None
        } else if self.mentions(DATES) {
            DateHint::Strong
        } else if self.ends_in(LOOSE_DATES) || self.mentions("created updated time") {
            DateHint::Weak
        } else {
            DateHint::None
        }
    }

    /// A "time" of 45,000 is more likely a duration than a spreadsheet's day number.
    pub fn may_hold_day_numbers(&self) -> bool {
        self.words.iter().chain(&self.declared).any(|word| is_among(word, "date datum 日期"))
    }

    pub fn is_for_births(&self) -> bool {
        let is_about_birth = |word: &String| {
            ["birth", "gebur", "naiss", "nacim", "nasc", "出生", "生日"].iter().any(|stem| word.contains(stem))
        };
        self.mentions("born dob") || self.words.iter().any(is_about_birth)
    }

    pub fn is_for_deadlines(&self) -> bool {
        self.mentions("due expiry expires expiration maturity matures until deadline")
    }

    /// How many words the names share, and then how few this one has besides.
    pub fn likeness(&self, other: &Self) -> (usize, std::cmp::Reverse<usize>) {
        let shared = self.words.iter().filter(|word| other.words.contains(word)).count();
        (shared, std::cmp::Reverse(self.words.len() - shared))
    }
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
