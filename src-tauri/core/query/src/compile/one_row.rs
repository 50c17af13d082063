//! Statements about one row, whose cells are their first parameters.

use belay_executor::Result;
use belay_plan::{Expr, FieldKind, Filter, Schema, Value};
use jiff::civil::DateTime;

use super::{Compiler, Parameter, RowUse, Setting};
use crate::{Dialect, Form, Rows, Term};

pub struct OfOneRow {
    pub sql: String,
    pub parameters: Vec<Parameter>,
    /// The fields that it reads.
    pub fields: Vec<usize>,
    pub kind: FieldKind,
    pub is_a_quotient: bool,
}

/// It gives null if the outcome depends on a field in `unknown`.
pub fn compile_test(filter: &Filter, schema: &Schema, unknown: &[usize]) -> Result<OfOneRow> {
    let (mut compiler, terms) = compiler_for(schema, DateTime::default());
    let known: Vec<_> =
        terms.into_iter().enumerate().map(|(at, term)| (!unknown.contains(&at)).then_some(term)).collect();
    let test = Term::computed(FieldKind::Flag, compiler.filter(filter, &known, true)?, []);
    let fields = (0..known.len()).filter(|&field| filter.reads(field) && !unknown.contains(&field)).collect();
    Ok(statement(compiler, &test, fields))
}

pub fn compile_value(number: &Expr, schema: &Schema, now: DateTime) -> Result<OfOneRow> {
    let (mut compiler, columns) = compiler_for(schema, now);
    compiler.scope().tables.push((None, Rows { columns, ..Rows::default() }));
    let term = compiler.expression_as(number, FieldKind::Number)?;
    let named =
        number.nodes().into_iter().filter_map(|node| if let Expr::Field(name) = node { Some(name) } else { None });
    let fields = named.filter_map(|name| schema.index_of(name).ok()).collect();
    Ok(statement(compiler, &term, fields))
}

fn compiler_for(schema: &Schema, now: DateTime) -> (Compiler<'static, 'static>, Vec<Term>) {
    let mut compiler =
        Compiler::new(Setting { dialect: Dialect::Sqlite, now, guests: &[], row_use: RowUse::Values }, None);
    // Stand-ins that keep the cells' places free.
    compiler.parameters.extend((0..schema.fields.len() as u32).map(|at| Parameter::Value(Value::Null, at)));
    let terms =
        (1..).zip(&schema.fields).map(|(number, field)| Term::new(field.clone(), format!("?{number}"), Form::Value));
    (compiler, terms.collect())
}

fn statement(compiler: Compiler, term: &Term, fields: Vec<usize>) -> OfOneRow {
    let sql = format!("SELECT {}", term.sql());
    let parameters = compiler.parameters.into_iter().collect();
    OfOneRow { sql, parameters, fields, kind: term.kind(), is_a_quotient: term.is_a_quotient }
}
