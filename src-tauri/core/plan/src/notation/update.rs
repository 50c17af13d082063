//! `UPDATE`: a query that also gives each computed value, and then the skills that set the fields.

use belay_message::message;
use serde_json::{Value as Json, json};

use super::parser::{Parsed, Parser};
use super::statement::Writer;
use crate::{Column, Expr, Function, Joined, Manifest, ParamKind, Statement, Step, loosely};

impl Writer<'_, '_> {
    pub fn update(&mut self) -> Parsed<()> {
        let table = self.parser.table()?;
        self.parser.require("SET")?;
        let mut assignments = self.parser.list(|parser| {
            let start = parser.position();
            let field = parser.dotted_name()?;
            let own = table.name().and_then(|table| Joined::unqualified(table, &field)).unwrap_or(&field).to_owned();
            parser.require("=")?;
            Ok((start, own, parser.expression()?))
        })?;
        let others = self.parser.after("FROM", Parser::tables)?.unwrap_or_default();
        let mut select = self.rows_to_change([vec![table], others].concat())?;
        let flow = select.flow(self.package, &self.flows);

        // A step that moves or renames passes on only a file's own fields, so a computed one is used first.
        if !self.package.fields_of(&flow).is_empty() {
            assignments.sort_by_key(|(_, _, value)| value.to_json().is_some());
        }
        let mut steps = Vec::<Step>::new();
        for (start, field, value) in assignments {
            let computed_path = start_and_computed_parts(&value);
            let is_fitting = |manifest: &&Manifest| {
                let Some(Statement::Update { field: own, when, under, .. }) = &manifest.sql else { return false };
                let is_the_field = own.as_deref().is_none_or(|own| loosely(own) == loosely(&field));
                let is_the_value = when.is_none_or(|when| as_a_flag(&value) == Some(when));
                manifest.takes == flow && is_the_field && is_the_value && (under.is_none() || computed_path.is_some())
            };
            // One that takes a computed path comes before one that takes only a fixed one.
            let is_general = |manifest: &&Manifest| matches!(manifest.sql, Some(Statement::Update { under: None, .. }));
            let manifest = self.package.skills.iter().filter(is_fitting).min_by_key(is_general);
            let manifest =
                manifest.ok_or_else(|| self.parser.expected_at(start, message!("expected-settable-field")))?;
            if steps.last().is_none_or(|last| last.skill != manifest.id) {
                steps.push(Step::new(&manifest.id));
            }
            let (Some(Statement::Update { param: Some(name), under, deeper, .. }), Some(step)) =
                (&manifest.sql, steps.last_mut())
            else {
                continue;
            };
            let mut computed = |value: &Expr, level: usize| {
                let name = if level > 1 { format!("new {field} {level}") } else { format!("new {field}") };
                select.columns.push(Column::Named(name.clone(), value.clone()));
                name
            };
            if let Some((under, (start, parts))) = under.as_ref().zip(computed_path) {
                let mut levels = (1..).zip(&parts).map(|(level, part)| computed(part, level));
                step.args.extend([(name.clone(), levels.next().into()), (under.clone(), start.into())]);
                step.args.extend(deeper.clone().filter(|_| parts.len() > 1).map(|deeper| (deeper, levels.collect())));
                continue;
            }
            let kind = manifest.params.iter().find(|param| param.name == *name).map(|param| param.kind);
            match (kind, value.to_json()) {
                (Some(ParamKind::Assignments), constant) => {
                    let given = constant.unwrap_or_else(|| json!({"field": computed(&value, 1)}));
                    step.args.entry(name).or_insert_with(|| json!({}))[&field] = given;
                }
                (Some(ParamKind::Pattern), Some(Json::String(name_given))) if !name_given.contains(['{', '}']) => {
                    step.args.extend([(name.clone(), name_given.into())])
                }
                (Some(ParamKind::Pattern), _) => {
                    step.args.extend([(name.clone(), format!("{{{}}}", computed(&value, 1)).into())])
                }
                (_, Some(constant)) => step.args.extend([(name.clone(), constant)]),
                (_, None) => return Err(self.parser.expected_at(start, message!("expected-fixed-value"))),
            }
        }
        self.push_query(&select)?;
        steps.into_iter().try_for_each(|step| self.push(step))
    }
}

/// `'Photos/' || year(taken) || '/' || month(taken)` as `Photos` and an expression for each level below it.
fn start_and_computed_parts(value: &Expr) -> Option<(String, Vec<Expr>)> {
    let Expr::Call(Function::Concat, pieces) = value else { return None };
    let [Expr::Text(first), rest @ ..] = &pieces[..] else { return None };
    let (start, lead) = first.rsplit_once('/')?;
    let text = |text: &str| Vec::from_iter((!text.is_empty()).then(|| Expr::Text(text.to_owned())));
    let mut levels = vec![text(lead)];
    for piece in rest {
        let mut split: Vec<_> = if let Expr::Text(whole) = piece {
            whole.split('/').map(text).collect()
        } else {
            vec![vec![piece.clone()]]
        };
        levels.last_mut()?.extend(split.remove(0));
        levels.extend(split);
    }
    let levels = levels.into_iter().filter(|level| !level.is_empty());
    Some((start.to_owned(), levels.map(|level| Expr::Call(Function::Concat, level)).collect()))
}

fn as_a_flag(value: &Expr) -> Option<bool> {
    match value {
        Expr::Flag(flag) => Some(*flag),
        Expr::Number(number) => [false, true].into_iter().find(|flag| *number == u8::from(*flag).into()),
        _ => None,
    }
}
