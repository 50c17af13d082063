//! The names of months and weekdays, from the GNU C Library's locale data.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use pure_rust_locales::{Locale, locale_match};

use crate::fold;

/// The locales whose names and currency symbols are known. The library cannot list its own.
const LOCALES: &str = "af_ZA ar_EG ar_SA az_AZ bg_BG bn_BD ca_ES cs_CZ da_DK de_AT de_CH de_DE el_GR en_GB en_IN en_NG \
    en_PH en_US en_ZA es_ES es_MX es_PE et_EE eu_ES fi_FI fr_CA fr_FR gl_ES he_IL hi_IN hr_HR hu_HU id_ID is_IS it_IT \
    ka_GE kk_KZ lt_LT lv_LV ms_MY nb_NO nl_NL pl_PL pt_BR pt_PT ro_RO ru_RU sk_SK sl_SI sq_AL sr_RS sv_SE sw_KE tr_TR \
    uk_UA ur_PK";
const SHORTEST_ABBREVIATION: usize = 3;

/// A word that languages use for different months, such as "listopad", names none.
static MONTHS: LazyLock<HashMap<String, Option<i8>>> = LazyLock::new(|| {
    let names: Vec<_> = locales().flat_map(month_names).collect();
    let abbreviations = names.iter().flat_map(|(name, month)| beginnings(name).map(|start| (start.to_owned(), *month)));
    let mut months = agreed(abbreviations);
    // "mar" is March, though it also begins the Finnish November.
    months.extend(agreed(names.into_iter()));
    months.insert("mrz".to_owned(), Some(3)); // German spreadsheets write it so.
    months
});

static WEEKDAYS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let names =
        locales().flat_map(|locale| [locale_match!(locale => LC_TIME::DAY), locale_match!(locale => LC_TIME::ABDAY)]);
    let names: Vec<_> = names.flatten().map(|name| fold(name)).collect();
    let words = names.iter().flat_map(|name| name.split(['-', ' ', '.']));
    words.flat_map(|word| beginnings(word).chain([word])).map(str::to_owned).collect()
});

/// `word` is folded. Months count from 1.
pub fn month(word: &str) -> Option<i8> {
    *MONTHS.get(word)?
}

pub fn is_a_weekday(word: &str) -> bool {
    WEEKDAYS.contains(word)
}

pub fn currency_symbols() -> impl Iterator<Item = &'static str> {
    locales().map(|locale| locale_match!(locale => LC_MONETARY::CURRENCY_SYMBOL))
}

fn locales() -> impl Iterator<Item = Locale> {
    LOCALES.split_whitespace().filter_map(|name| name.parse().ok())
}

fn month_names(locale: Locale) -> impl Iterator<Item = (String, i8)> {
    let lists = [
        Some(locale_match!(locale => LC_TIME::MON)),
        Some(locale_match!(locale => LC_TIME::ABMON)),
        locale_match!(locale => LC_TIME::ALT_MON),
        locale_match!(locale => LC_TIME::AB_ALT_MON),
    ];
    // Catalan has "de gener" and "d’abril".
    let last_word = |name: &str| fold(name.trim_end_matches(['.', ' ']).rsplit([' ', '’']).next().unwrap_or_default());
    let lists = lists.into_iter().flatten();
    lists.flat_map(move |names| names.iter().map(move |name| last_word(name)).zip(1..))
}

fn beginnings(word: &str) -> impl Iterator<Item = &str> {
    word.char_indices().skip(SHORTEST_ABBREVIATION).map(|(end, _)| &word[..end])
}

fn agreed(names: impl Iterator<Item = (String, i8)>) -> HashMap<String, Option<i8>> {
    let mut months = HashMap::default();
    for (name, month) in names {
        let known = months.entry(name).or_insert(Some(month));
        *known = known.filter(|known| *known == month);
    }
    months
}

/// The years that two digits stand for.
pub const YEARS_OF_TWO_DIGITS: std::ops::Range<i16> = 1950..2050;

/// 99 is 1999, and 24 is 2024.
pub fn year_of_two_digits(digits: i16) -> i16 {
    if YEARS_OF_TWO_DIGITS.contains(&(1900 + digits)) { 1900 + digits } else { 2000 + digits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_locale_exists_and_english_is_never_in_dispute() {
        assert_eq!(locales().count(), LOCALES.split_whitespace().count());
        for (name, number) in month_names(Locale::en_US) {
            assert_eq!(month(&name), Some(number), "{name}");
        }
        assert_eq!(["sept", "mär", "févr", "listopad"].map(month), [Some(9), Some(3), Some(2), None]);
    }
}
