//! What a plan may give a column.

use rust_decimal::Decimal;
use serde_json::Value as Json;

use crate::{Cause, Refusal};

pub enum Assignment<'a> {
    Value(&'a Json),
    /// A formula of the column's own cell.
    Relative(String),
    Formula(String),
    /// The value of this field of the incoming row.
    Field(&'a str),
}

impl<'a> Assignment<'a> {
    /// A value, `{"by": "+10%"}`, `{"by": -5}`, `{"formula": "..."}` or `{"field": "..."}`.
    pub fn parse(column: &str, given: &'a Json) -> Result<Self, Refusal> {
        let wrong =
            || Cause::Malformed.because(format!(r#"Give {column} a value, {{"by": "+10%"}} or {{"formula": "..."}}."#));
        let Json::Object(only) = given else {
            return if given.is_array() { Err(wrong()) } else { Ok(Self::Value(given)) };
        };
        match only.iter().next().filter(|_| only.len() == 1).map(|(form, it)| (form.as_str(), it)) {
            Some(("formula", Json::String(formula))) => Ok(Self::Formula(formula.clone())),
            Some(("field", Json::String(field))) => Ok(Self::Field(field)),
            Some(("by", step)) => {
                let step = step.as_str().map_or_else(|| step.to_string(), str::to_owned);
                let amount: Decimal = step.trim_end_matches('%').trim().parse().map_err(|_| wrong())?;
                let factor = (amount / Decimal::ONE_HUNDRED).checked_add(Decimal::ONE).ok_or_else(wrong)?;
                Ok(Self::Relative(if step.ends_with('%') {
                    format!("{{{column}}} * {factor}")
                } else {
                    format!("{{{column}}} + {amount}")
                }))
            }
            _ => Err(wrong()),
        }
    }

    pub fn in_words(column: &str, given: &Json, spell: &dyn Fn(&Json) -> String) -> String {
        if let Ok(Assignment::Field(field)) = Assignment::parse(column, given) {
            return format!("{column} to {}", spell(&format!("{{{field}}}").into()));
        }
        match (given.get("by"), given.get("formula").unwrap_or(given)) {
            (Some(step), _) => match step.as_str().map_or_else(|| step.to_string(), str::to_owned) {
                step if step.starts_with('-') => format!("{column} down by {}", &step[1..]),
                step => format!("{column} up by {}", step.trim_start_matches('+')),
            },
            (_, Json::Null) => format!("{column} to empty"),
            (_, value) => format!("{column} to {}", spell(value)),
        }
    }
}
