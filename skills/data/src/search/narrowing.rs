//! The conditions of a query that a table's own source can test, before its rows are brought to the query.

use belay_plan::{Condition, Expr, Joined, Op, Select};

/// Takes out of the query's WHERE the conditions that are about its table at `at` alone. `own_name` gives the table's name
/// for a field, if it has that field.
pub fn take_conditions(query: &mut Select, at: usize, own_name: &dyn Fn(&str) -> Option<String>) -> Vec<Condition> {
    // There, a condition also speaks of the rows that have no match.
    if query.from[at].optional {
        return Vec::new();
    }
    let name = |field: &str| {
        let qualified = query.from[at].name().and_then(|table| Joined::unqualified(table, field));
        own_name(qualified.or((query.from.len() == 1).then_some(field))?)
    };
    let mut taken = Vec::new();
    let mut rest = Vec::new();
    for part in query.filter.iter().flat_map(Expr::conjuncts) {
        match part.to_condition(&name) {
            Some(condition) => taken.push(condition),
            None => rest.push(part.clone()),
        }
    }
    query.filter = Expr::all_of(rest);
    taken
}

/// The text that `field` must be.
pub fn required_value(conditions: &[Condition], field: &str) -> Option<String> {
    conditions.iter().find_map(|condition| match condition {
        Condition::Value { field: own, op: Op::Is, value } if own == field => value.as_str().map(str::to_owned),
        _ => None,
    })
}
