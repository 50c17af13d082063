//! One letter for each address, with the rows that have it.

use std::collections::BTreeMap;

use belay_executor::{Binding, Bound, Previewing, Result};
use belay_plan::{Field, FieldKind, Row, Schema, Table, Value, fold, is_an_ideograph, one_line};

use super::address_column::AddressColumn;
use super::template::Template;
use super::{Mailer, with_an_address, writing};
use crate::letter::Letter;

const NAME: &str = "name";
/// A linked row gives them if the rows themselves do not, as the client of an invoice does.
pub const WANTED_FOR_EACH_PERSON: [&str; 2] = ["email", NAME];

pub fn to_each_person(subject: Option<String>, body: String, mailer: Mailer, binding: &Binding) -> Result<Bound> {
    let template = Template::new(None, subject.as_deref(), Some(&body), binding.world)?;
    let (subject, body) = template.fill(&Schema::default(), &Row::default(), "");
    let addresses = AddressColumn::among(binding.input, None)?;
    let signature = mailer.signature(binding.world)?;
    let shown = binding.input.shown(binding.fields_named);
    let work = move |table: &Table, previewing: &mut Previewing| {
        let column = addresses.only_one_in(table)?;
        let fields = &table.schema.fields;
        let is_a_figure = |at: &usize| *at != column && fields[*at].facts.link.is_none();
        let mut listed: Vec<_> = shown.iter().copied().filter(is_a_figure).collect();
        let greeted = if shown.contains(&column) {
            listed.first().is_some_and(|at| fields[*at].kind == FieldKind::Text).then(|| listed.remove(0))
        } else {
            // The address is a linked row's, so no field of these rows names its owner.
            fields.iter().position(|field| field.hidden && field.name == NAME)
        };
        let mut people: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for row in with_an_address(table, column, previewing) {
            people.entry(fold(row.cell(column).to_string().trim())).or_default().push(row);
        }
        for rows in people.into_values() {
            let name = greeted.map(|at| one_line(&rows[0].cell(at).to_string())).unwrap_or_default();
            let line = |row: &&Row| {
                let cells =
                    listed.iter().filter(|at| !row.cell(**at).is_empty()).map(|at| figure(&fields[*at], row.cell(*at)));
                format!("- {}", belay_plan::listed(cells))
            };
            let lines: Vec<_> = rows.iter().filter(|_| !listed.is_empty()).map(line).collect();
            let parts = [greeting(&name, &body), body.clone(), lines.join("\n"), signature.clone()];
            let letter = Letter {
                recipients: vec![mailer.recipient(&rows[0].cell(column).to_string(), false)?],
                subject: subject.clone(),
                body: parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"),
                ..Letter::default()
            };
            mailer.post(
                letter,
                rows[0].item.as_ref().filter(|_| rows.len() == 1).map(|item| item.key()),
                previewing,
            )?;
        }
        Ok(())
    };
    Ok(writing(work, Schema::default()))
}

fn greeting(name: &str, body: &str) -> String {
    match (name, body.starts_with(is_an_ideograph)) {
        ("", true) => "您好：".to_owned(),
        ("", false) => "Hello,".to_owned(),
        (_, true) => format!("{name}，您好："),
        (_, false) => format!("Dear {name},"),
    }
}

/// "due date: 2026-03-01", or "amount: £120.00".
fn figure(field: &Field, value: &Value) -> String {
    let label = field.name.rsplit('.').next().unwrap_or_default().replace('_', " ");
    let currency = field.facts.currency.as_deref().unwrap_or_default();
    let mut value = value.clone();
    if let Value::Number(number) = &mut value {
        number.rescale(number.scale().max(field.facts.decimals.unwrap_or(0)));
    }
    format!("{label}: {currency}{}", one_line(&value.to_string()))
}
