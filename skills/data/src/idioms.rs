//! Everyday words that stand for a condition, in tables that have the columns for them. `words/` has their other spellings.

use belay_intent::{Condition, Field, FieldKind, Op, Role, name_words};
use serde_json::Value as Json;

use crate::derived::mentioning;

pub fn add(fields: &mut [Field], is_mentioned: &dyn Fn(&str) -> bool) {
    let found: Vec<_> = fields.iter().map(|field| of(field, fields)).collect();
    for (field, idioms) in fields.iter_mut().zip(found) {
        field.idioms = idioms.into_iter().filter(|(words, _)| is_mentioned(words)).collect();
        if field.role == Role::Spending && is_mentioned("income") {
            field.role = Role::Plain;
        }
    }
}

fn of(field: &Field, all: &[Field]) -> Vec<(String, Condition)> {
    let test = |words: &str, op, value: Json| (words.to_owned(), Condition::new(&field.name, op, value));
    let is_about = |words: &[&str]| mentioning(&[&field.name], words).is_some();
    let other =
        |words: &[&str]| all.iter().find(|it| it.name != field.name && mentioning(&[&it.name], words).is_some());
    match &field.role {
        Role::Switch { on, .. } => {
            let words: Vec<_> =
                name_words(&field.name).into_iter().filter(|word| word != "is" && word != "has").collect();
            // "Fee paid" is also said as "paid the fee".
            let deed = words.iter().find(|word| {
                words.len() > 1 && (word.ends_with("ed") || ["paid", "sent", "done"].contains(&word.as_str()))
            });
            [&words.join(" ")].into_iter().chain(deed).map(|said| test(said, Op::Is, field.typed(on))).collect()
        }
        Role::Spending => vec![test("spending", Op::Below, 0.into()), test("income", Op::Above, 0.into())],
        _ if field.is_a_quantity => {
            let is_low = |level: &Field| Condition::Fields {
                field: field.name.clone(),
                op: Op::Below,
                other: level.name.clone(),
            };
            let low = other(&["reorder", "min", "minimum", "par", "threshold"])
                .map(|level| ("running low".to_owned(), is_low(level)));
            [test("sold out", Op::AtMost, 0.into()), test("available", Op::Above, 0.into())]
                .into_iter()
                .chain(low)
                .collect()
        }
        _ if field.kind == FieldKind::Date && is_about(&["due", "deadline"]) => {
            let is_open = |closed: &Field| match &closed.role {
                Role::Switch { on, .. } => Some(Condition::new(&closed.name, Op::IsNot, closed.typed(on))),
                Role::State => {
                    let ended = ["paid", "done", "closed", "returned", "cancelled", "void"];
                    Some(Condition::Not { not: Box::new(Condition::new(&closed.name, Op::In, ended)) })
                }
                _ => (closed.kind == FieldKind::Date).then(|| Condition::new(&closed.name, Op::Is, Json::Null)),
            };
            let open = other(&["paid", "done", "returned", "completed", "status"]).and_then(is_open);
            let all = [Condition::new(&field.name, Op::Below, "today")].into_iter().chain(open).collect();
            vec![("overdue".to_owned(), Condition::All { all })]
        }
        _ if field.kind == FieldKind::Date
            && is_about(&["expires", "expiry", "expiration", "expire", "until", "end", "ends", "before", "by"]) =>
        {
            vec![test("lapsed", Op::Below, "today".into()), test("still valid", Op::AtLeast, "today".into())]
        }
        // "Shipped" is said of the rows that have a date in `shipped_at`.
        Role::Milestone => {
            name_words(&field.name).iter().take(1).map(|event| test(event, Op::IsNot, Json::Null)).collect()
        }
        _ if field.kind == FieldKind::Date && field.usual => {
            vec![test("upcoming", Op::AtLeast, "today".into()), test("bygone", Op::Below, "today".into())]
        }
        _ => Vec::new(),
    }
}
