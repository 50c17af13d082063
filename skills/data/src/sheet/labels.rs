//! The words with which people mark a total or a balance. Arithmetic and layout find those in other languages.

use belay_intent::fold;

const TOTALS: &str = "total totals subtotal subtotals sum balance average summe gesamt gesamtsumme gesamtbetrag \
    zwischensumme insgesamt saldo totaal subtotaal totale subtotale totaux solde somme suma soma summa totalt ialt \
    razem celkem součet spolu ukupno összesen yhteensä toplam jumlah итого всего разом σύνολο المجموع الإجمالي";
/// These languages put no spaces between words.
const UNSPACED_TOTALS: [&str; 11] =
    ["合计", "总计", "小计", "共计", "合計", "總計", "小計", "総計", "합계", "소계", "총계"];
/// They add nothing to a label, as in "grand total".
const FILLERS: &str = "grand sub sous overall général general geral net i";
const BALANCES: &str = "balance saldo solde kontostand";
const MOMENTS: &str = "opening closing starting ending beginning previous final forward b c alter neuer initial \
    inicial iniziale finale anterior ancien nouveau précédent początkowe końcowe";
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
        if words.len() > MOST_WORDS {
            return Self::None;
        }
        let is_among = |word: &str, list: &str| list.split_whitespace().any(|listed| listed == word);
        let mentions = |list: &str| words.iter().any(|word| is_among(word, list));
        // "Interest on closing balance" is a payment.
        let starts_with = |list: &str| words.first().is_some_and(|word| is_among(word, list));
        let is_a_balance = starts_with(BALANCES) && mentions(MOMENTS)
            || starts_with(MOMENTS) && words.last().is_some_and(|word| is_among(word, BALANCES));
        let is_a_total = |word: &&str| is_among(word, TOTALS) || UNSPACED_TOTALS.contains(word);
        if is_a_balance || words.first().is_some_and(|word| BALANCES_IN_ONE_WORD.contains(word)) {
            Self::Balance
        } else if words.iter().any(is_a_total) && words.iter().all(|word| is_a_total(word) || is_among(word, FILLERS)) {
            Self::Total
        } else if mentions(TOTALS) || UNSPACED_TOTALS.iter().any(|word| folded.contains(word)) {
            Self::MentionsATotal
        } else {
            Self::None
        }
    }
}
