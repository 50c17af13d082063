//! The sums of money that a text spells out.

use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;

/// Money has two decimals at most, so three digits after a mark are thousands.
const GROUPED: &str = r"(-\p{Sc}?)?([0-9]{1,3}(?:[ ,.'’\u{a0}\u{202f}][0-9]{3})+|[0-9]+)(?:[.,]([0-9]{1,2}))?(?-u:\b)";
/// "2 150.00" may also be a quantity and a price.
const UNSPACED: &str =
    r"(-\p{Sc}?)?([0-9]{1,3}(?:[,.'’][0-9]{2,3})*[,.'’][0-9]{3}|[0-9]+)(?:[.,]([0-9]{1,2}))?(?:[^0-9]|$)";

static AMOUNTS: LazyLock<Vec<Regex>> = LazyLock::new(|| [GROUPED, UNSPACED].into_iter().flat_map(Regex::new).collect());
static CURRENCY: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\p{Sc}|元|(?-u:\b)[A-Z]{3}(?-u:\b)").ok());

/// Each with two decimals. The first is the likeliest reading of the first.
pub fn all_in(text: &str) -> Vec<Decimal> {
    let amount = |found: regex::Captures| {
        let whole: String = found[2].chars().filter(char::is_ascii_digit).collect();
        let sign = if found.get(1).is_some() { "-" } else { "" };
        format!("{sign}{whole}.{:0<2}", found.get(3).map_or("", |cents| cents.as_str())).parse().ok()
    };
    let mut readings: Vec<_> = AMOUNTS.iter().flat_map(|pattern| pattern.captures_iter(text)).collect();
    readings.sort_by_key(|found| {
        (found.get_match().start(), std::cmp::Reverse(found[2].len() + found.get(3).map_or(0, |cents| cents.len())))
    });
    readings.into_iter().filter_map(amount).collect()
}

/// A sign if there is one, and otherwise a code such as EUR beside a number.
pub fn currency_in(text: &str) -> Option<&str> {
    let found: Vec<_> = CURRENCY.iter().flat_map(|pattern| pattern.find_iter(text)).collect();
    let is_by_a_number = |code: &&regex::Match| {
        let is_a_digit = |letter: char| letter.is_ascii_digit();
        text[..code.start()].trim_end().ends_with(is_a_digit) || text[code.end()..].trim_start().starts_with(is_a_digit)
    };
    let sign = found.iter().find(|found| !found.as_str().is_ascii() || found.len() == 1);
    let mut codes = found.iter().filter(|code| iso_currency::Currency::from_code(code.as_str()).is_some());
    sign.or_else(|| codes.find(is_by_a_number)).map(regex::Match::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_read_alike_however_it_is_written() {
        for spelling in ["£1,234.50", "1.234,50 €", "1 234,5", "CHF 1'234.50", "1234.50GBP", "¥1234.5元", "1,234.50."]
        {
            assert_eq!(all_in(spelling)[0].to_string(), "1234.50", "{spelling}");
        }
        assert_eq!(
            ["$1,200", "1,20,000", "-£5"].map(|text| all_in(text)[0].to_string()),
            ["1200.00", "120000.00", "-5.00"]
        );
        assert!(all_in("2 150.00").contains(&150.into()));
        assert_eq!(["ALL items 5 EUR", "5 $", "TOP"].map(currency_in), [Some("EUR"), Some("$"), None]);
    }
}
