//! Results in words, written from what was read and never from what a model said.

use belay_intent::{FieldKind, Origin, Schema, counted, human_size};

use crate::{Answer, Description, Role, Verb};

/// Effects counted by kind. Sends come first, and folders, which mostly make room for the rest, last.
pub struct Tally(Vec<Description>);

impl Tally {
    pub fn of(descriptions: impl Iterator<Item = (Role, Description)>) -> Self {
        let mut groups: Vec<(Role, Description)> = Vec::new();
        for (role, next) in descriptions {
            match groups.iter_mut().find(|(_, group)| (group.verb, group.noun) == (next.verb, next.noun)) {
                Some((_, group)) => {
                    group.count += next.count;
                    group.whereto = group.whereto.take().filter(|shared| next.whereto.as_ref() == Some(shared));
                }
                None => groups.push((role, next)),
            }
        }
        groups.sort_by_key(|(role, _)| (*role == Role::Container, *role != Role::Send));
        Self(groups.into_iter().map(|(_, group)| group).collect())
    }

    /// "Move 3 files", for a button.
    pub fn action(&self) -> Option<String> {
        self.0.first().map(|main| format!("{} {}", main.verb.doing, counted(main.count, main.noun)))
    }

    pub fn proposed(&self) -> String {
        self.sentence(|verb| verb.doing)
    }

    pub fn achieved(&self) -> String {
        self.sentence(|verb| verb.done)
    }

    fn sentence(&self, tense: impl Fn(Verb) -> &'static str) -> String {
        let clause = |(index, group): (usize, &Description)| {
            let verb = if index == 0 { tense(group.verb).to_owned() } else { tense(group.verb).to_lowercase() };
            let whereto = group.whereto.as_ref().map_or(String::new(), |whereto| format!(" {whereto}"));
            format!("{verb} {}{whereto}", counted(group.count, group.noun))
        };
        match &self.0.iter().enumerate().map(clause).collect::<Vec<_>>()[..] {
            [] => "Nothing was changed.".to_owned(),
            [only] => format!("{only}."),
            [first @ .., last] => format!("{} and {last}.", first.join(", ")),
        }
    }
}

/// Names what was left alone, and why. Each reason comes with how many items it holds for.
pub fn left_alone(reasons: &[(&str, usize)]) -> String {
    let items = counted(reasons.iter().map(|(_, count)| count).sum(), "item");
    match reasons {
        [] => String::new(),
        [(only, 1)] => format!(" Left alone: {only}"),
        [(first, _), ..] if reasons.iter().all(|(reason, _)| reason == first) => {
            format!(" Left {items} alone: {first}")
        }
        [(first, _), ..] => format!(" Left {items} alone. The first: {first}"),
    }
}

pub fn answered(answer: &Answer, schema: &Schema) -> String {
    let noun = schema.noun.as_str();
    if answer.total_rows > 0 && noun != "group" && schema.fields.iter().any(|field| field.origin == Origin::Model) {
        return format!("The model's reading of {}. It can be wrong.", counted(answer.total_rows, noun));
    }
    if let ([_, column], [row], "group") = (&answer.columns[..], &answer.rows[..], noun)
        && let [Some(key), Some(value)] = &row[..]
    {
        return format!("{key}: the {column} is {value}.");
    }
    // The faces draw no table for one cell.
    let ([column], [row]) = (&answer.columns[..], &answer.rows[..]) else {
        return match answer.total_rows {
            0 => format!("No {noun}s match."),
            count => format!("Found {}.", counted(count, noun)),
        };
    };
    let Some(Some(value)) = row.first() else {
        return match noun {
            "group" => format!("There is nothing to take the {column} of."),
            _ => format!("Found {}.", counted(1, noun)),
        };
    };
    match value.parse::<f64>() {
        Ok(bytes) if answer.kinds == [FieldKind::Size] => {
            format!("The {column} is {} ({value} bytes).", human_size(bytes as u64))
        }
        _ => format!("The {column} is {value}."),
    }
}
