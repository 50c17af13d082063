//! Currencies, from ISO 4217 and the symbols of locales.

use std::sync::LazyLock;

use belay_plan::{fold, locales};
use foldhash::{HashMap, HashSet};
use iso_currency::{Currency, IntoEnumIterator};

/// Spellings in daily use that neither source has.
const CUSTOMARY: [&str; 14] = ["元", "円", "원", "RMB", "TL", "Fr", "SFr", "NIS", "Euro", "lei", "zl", "Kc", "р", "đ"];

/// Without a closing full stop.
static SYMBOLS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let standard = Currency::iter().map(|currency| currency.symbol().symbol);
    let local = locales::currency_symbols().chain(CUSTOMARY).map(str::to_owned);
    standard.chain(local).map(|symbol| symbol.trim_end_matches('.').to_owned()).collect()
});

static FOLDED_SYMBOLS: LazyLock<HashSet<String>> =
    LazyLock::new(|| SYMBOLS.iter().map(|symbol| fold(symbol)).collect());

/// The currency of each folded symbol that only one currency has.
static OWNERS: LazyLock<HashMap<String, Option<Currency>>> = LazyLock::new(|| {
    let mut owners = HashMap::default();
    for currency in Currency::iter() {
        owners.entry(fold(&currency.symbol().symbol)).and_modify(|owner| *owner = None).or_insert(Some(currency));
    }
    owners
});

pub fn is_a_code(text: &str) -> bool {
    Currency::from_code(text).is_some()
}

/// `EUR`, `€`, `kr.` or `US$`, but not one Latin letter, as in `5K`.
pub fn is_certain(text: &str) -> bool {
    let text = text.trim_end_matches('.');
    let sign = text.trim_matches(|letter: char| letter.is_ascii_uppercase());
    let is_a_countrys_sign = matches!(sign, "$" | "£" | "¥") && text.len() - sign.len() <= 3;
    let is_one_letter = text.len() == 1 && text != "$";
    !text.is_empty() && !is_one_letter && (is_a_countrys_sign || is_a_code(text) || SYMBOLS.contains(text))
}

/// Also `R`, `Kr` and `eur`, which are currencies only beside something that looks like money.
pub fn is_possible(text: &str) -> bool {
    let text = text.trim_end_matches('.');
    !text.is_empty() && (FOLDED_SYMBOLS.contains(&fold(text)) || is_a_code(&text.to_uppercase()))
}

/// `€` and `EUR` are the same. `$` and `USD` may not be.
pub fn are_the_same(one: &str, other: &str) -> bool {
    let identity = |text: &str| {
        let folded = fold(text.trim_end_matches('.'));
        OWNERS.get(&folded).copied().flatten().map_or(folded, |currency| fold(currency.code()))
    };
    one == other || identity(one) == identity(other)
}
