//! The words with which people mark a total or a balance. Arithmetic and layout find those in other languages.

use std::sync::LazyLock;

use belay_plan::fold;
use foldhash::HashSet;

static TOTALS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let words = "total totals subtotal subtotals sum balance summe gesamt gesamtsumme gesamtbetrag zwischensumme \
        insgesamt saldo kontostand totaal subtotaal totale subtotale totaux solde somme suma soma summa totalt ialt \
        razem celkem součet spolu ukupno összesen yhteensä toplam jumlah итого всего разом σύνολο المجموع الإجمالي";
    words.split_whitespace().chain(UNSPACED_TOTALS).collect()
});
/// These languages put no spaces between words.
const UNSPACED_TOTALS: [&str; 11] =
    ["合计", "总计", "小计", "共计", "合計", "總計", "小計", "総計", "합계", "소계", "총계"];
/// They add nothing to a label, as in "grand total".
const FILLERS: &str = "grand sub sous overall général general geral net";
const AVERAGES: [&str; 6] = ["average", "mean", "durchschnitt", "moyenne", "promedio", "平均"];
const BEFORE_A_BALANCE: &str = "opening closing starting ending beginning previous alter neuer ancien nouveau";
const AFTER_SALDO: &str = "initial inicial iniziale final finale anterior précédent początkowe końcowe";
const BALANCES_IN_ONE_WORD: [&str; 11] = [
    "anfangssaldo",
    "endsaldo",
    "schlusssaldo",
    "beginsaldo",
    "eindsaldo",
    "期初余额",
    "期末余额",
    "上期余额",
    "期初餘額",
    "期末餘額",
    "繰越残高",
];
const MOST_WORDS: usize = 6;

/// In order of weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    None,
    /// "Average", which is also a grade.
    Average,
    /// "Total due", or "Total Wine".
    MentionsATotal,
    /// "Subtotal:", or the company TOTAL.
    Total,
    /// "Closing balance".
    Balance,
}

impl Label {
    pub fn of(text: &str) -> Self {
        let folded = fold(text);
        let words: Vec<_> = folded.split(|sign: char| !sign.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let has_a_total = words.iter().any(|word| TOTALS.contains(word));
        if words.len() > MOST_WORDS {
            Self::None
        } else if is_a_balance(&words) {
            Self::Balance
        } else if has_a_total && words.iter().all(|word| TOTALS.contains(word) || is_among(word, FILLERS)) {
            Self::Total
        } else if has_a_total || !folded.is_ascii() && UNSPACED_TOTALS.iter().any(|word| folded.contains(word)) {
            Self::MentionsATotal
        } else if matches!(words[..], [word] if AVERAGES.contains(&word)) {
            Self::Average
        } else {
            Self::None
        }
    }
}

/// "Balance transfer", "Final balance" and "Interest on closing balance" are payments.
fn is_a_balance(words: &[&str]) -> bool {
    match words {
        ["balance", "b" | "c", "f" | "d"] | ["balance", "forward", ..] | ["balance", "brought" | "carried", ..] => true,
        [moment, "balance" | "saldo" | "solde" | "kontostand", ..] | [moment, _, "balance"] => {
            is_among(moment, BEFORE_A_BALANCE)
        }
        ["saldo" | "solde", moment, ..] => is_among(moment, AFTER_SALDO),
        [word, ..] => BALANCES_IN_ONE_WORD.contains(word),
        [] => false,
    }
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
