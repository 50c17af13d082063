//! Numbers as people and banks write them.

use rust_decimal::Decimal;

const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
const SIGNS_AND_SYMBOLS: &str = "+-−–()%$€£¥￥₹₩₽元円";
const CURRENCIES: [&str; 12] = ["EUR", "USD", "GBP", "CHF", "CNY", "RMB", "JPY", "CAD", "AUD", "SEK", "kr", "zł"];

/// What stands before the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    /// The decimal mark, and the one that groups thousands.
    fn signs(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }
}

pub fn read(text: &str, mark: Mark) -> Option<Decimal> {
    let (before, digits, after) = parts(text, mark)?;
    let (decimal, group) = mark.signs();
    let (digits, exponent) = match digits.split_once(['e', 'E']) {
        // "1E5" is more often a code than a number.
        Some((digits, exponent)) if exponent.starts_with(['+', '-']) => (digits, Some(exponent)),
        _ => (digits, None),
    };
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<_> = whole.split(|it| it == group || GROUP_MARKS.contains(&it)).collect();
    let is_grouped_well = match &groups[..] {
        [only] => only.len() < 2 || !only.starts_with('0'),
        // India groups by two.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(|it| (2..=3).contains(&it.len()))
                && last.len() == 3
        }
        [] => false,
    };
    if !is_grouped_well || !groups.iter().chain([&fraction]).all(|it| it.bytes().all(|digit| digit.is_ascii_digit())) {
        return None;
    }
    let plain = format!("0{}.{fraction}", groups.concat());
    let plain = plain.trim_end_matches('.');
    let number = match exponent {
        Some(exponent) => Decimal::from_scientific(&format!("{plain}e{exponent}")).ok()?,
        None => Decimal::from_str_exact(plain).ok()?,
    };
    let is_negative = [before, after].iter().any(|it| it.contains(['-', '−', '–', '(']));
    Some(if is_negative && !number.is_zero() { -number } else { number })
}

/// `number` with the currency, grouping and least number of decimals that `like` has.
pub fn write(mut number: Decimal, mark: Mark, like: &str) -> String {
    let (decimal, group) = mark.signs();
    let sample = read(like, mark).zip(parts(like, mark));
    let (scale, (before, digits, after)) = sample.map_or((0, ("", "", "")), |(number, parts)| (number.scale(), parts));
    number.rescale(number.normalize().scale().max(scale));
    let plain = number.abs().to_string();
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let separator: String = digits.chars().filter(|it| *it == group || GROUP_MARKS.contains(it)).take(1).collect();
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let [before, after] = [before, after].map(|it| it.replace(['+', '-', '−', '–', '(', ')'], ""));
    let sign = if number < Decimal::ZERO { "-" } else { "" };
    let fraction = if fraction.is_empty() { String::new() } else { format!("{decimal}{fraction}") };
    format!("{sign}{before}{}{fraction}{after}", groups.join(&separator))
}

/// The digits, and the signs and currency on either side of them.
fn parts(text: &str, mark: Mark) -> Option<(&str, &str, &str)> {
    let text = text.trim();
    let start = text.find(|it: char| it.is_ascii_digit() || it == mark.signs().0)?;
    let end = text.rfind(|it: char| it.is_ascii_digit()).filter(|end| *end >= start)? + 1;
    let is_affix = |affix: &str| {
        let rest = affix.trim_matches(|it: char| it.is_whitespace() || SIGNS_AND_SYMBOLS.contains(it));
        rest.is_empty() || CURRENCIES.contains(&rest)
    };
    (is_affix(&text[..start]) && is_affix(&text[end..])).then(|| (&text[..start], &text[start..end], &text[end..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_and_codes_are_not() {
        let point = |text| read(text, Mark::Point).map(|it| it.to_string());
        for text in ["-1234.50", "($1,234.50)", "1 234.50-", "−1'234.50 CHF", "-1.23450E+03"] {
            assert_eq!(read(text, Mark::Point), Some(Decimal::new(-12345, 1)), "{text}");
        }
        assert_eq!(["00742", "1E5", "1,25", "2024-03-01", "A1", "-", "1.2.3"].map(point), [const { None }; 7]);
        assert_eq!(read("-2.000", Mark::Comma), Some((-2000).into()));
    }

    #[test]
    fn a_new_amount_looks_like_the_old_one() {
        assert_eq!(write(Decimal::new(-98765, 1), Mark::Comma, "1.234,50 €"), "-9.876,50 €");
        assert_eq!(write(Decimal::new(110, 1), Mark::Point, "10"), "11");
    }
}
