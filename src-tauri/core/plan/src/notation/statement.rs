//! Parsing statements into steps. Any skill can be called by its id, and its manifest may give it a statement of SQL too.

use belay_message::message;
use serde_json::{Value as Json, json};

use super::parser::{Parsed, Parser};
use super::tokens::Token;
use crate::{
    Args, Cause, Column, Condition, Expr, Flow, Function, Joined, Manifest, Package, ParamKind, Plan, Select,
    Statement, Step, name_of,
};

/// Well above what L1 admits, so that it is L1 that says so.
const MOST_STEPS: usize = 1000;

pub(super) struct Writer<'a, 'b> {
    pub parser: &'a mut Parser<'b>,
    pub package: &'a Package,
    steps: Vec<Step>,
    /// What each step gives.
    pub flows: Vec<Flow>,
}

pub fn plan(parser: &mut Parser, package: &Package) -> Parsed<Plan> {
    parser.statements = Some(Vec::new());
    let mut writer = Writer { parser, package, steps: Vec::new(), flows: Vec::new() };
    loop {
        let first_step = writer.steps.len() + 1;
        writer.statement()?;
        writer.parser.statements.iter_mut().for_each(|statements| statements.push(first_step));
        if !writer.parser.takes(";") || *writer.parser.peek() == Token::End {
            return Ok(Plan { request: None, steps: writer.steps });
        }
    }
}

impl<'a> Writer<'a, '_> {
    fn statement(&mut self) -> Parsed<()> {
        if *self.parser.ahead(1) == Token::Symbol(".") {
            self.call()
        } else if self.parser.sees_a_query() || self.parser.sees("(") {
            self.query()
        } else if self.parser.takes("UPDATE") {
            self.update()
        } else if self.parser.takes("DELETE FROM") {
            self.delete()
        } else if self.parser.takes("INSERT INTO") {
            self.insert()
        } else if self.parser.takes("EXPORT TO") {
            self.export()
        } else if self.parser.takes("CREATE TABLE") {
            self.create()
        } else if self.parser.takes("ALTER TABLE") {
            self.add_column()
        } else if self.parser.sees("DROP") || self.parser.sees("TRUNCATE") {
            Err(Cause::NoSuchSkill.because(message!("notation-no-dropping")))
        } else {
            Err(self.parser.expected(message!("expected-statement")))
        }
    }

    /// `files.move to 'Papers' FROM STEP 1`
    fn call(&mut self) -> Parsed<()> {
        let mut step = Step::new(&self.parser.dotted_name()?);
        let params = self.package.manifest(&step.skill).map_or(&[][..], |manifest| &manifest.params);
        while matches!(self.parser.peek(), Token::Word(_) | Token::Name(_)) && !self.parser.sees("FROM STEP") {
            let name = self.parser.word()?;
            let param = params.iter().find(|param| param.name.eq_ignore_ascii_case(&name));
            let value = match param.map(|param| param.kind) {
                Some(ParamKind::Conditions) if !self.parser.sees("[") => self.conditions()?,
                _ => self.parser.json()?,
            };
            step.args.insert(param.map_or(name, |param| param.name.clone()), value);
        }
        step.from = self.parser.after("FROM STEP", Parser::step_number)?;
        self.push(step)
    }

    fn conditions(&mut self) -> Parsed<Json> {
        let start = self.parser.position();
        let parts = match self.parser.expression()? {
            Expr::Call(Function::And, parts) => parts,
            only => vec![only],
        };
        let conditions: Option<Vec<Condition>> =
            parts.iter().map(|part| part.to_condition(&|name| Some(name.to_owned()))).collect();
        let wanted = message!("expected-simple-conditions");
        conditions.map(|all| json!(all)).ok_or_else(|| self.parser.expected_at(start, wanted))
    }

    fn query(&mut self) -> Parsed<()> {
        let select = self.parser.query()?;
        self.push_query(&select)
    }

    fn delete(&mut self) -> Parsed<()> {
        let start = self.parser.position();
        let tables = self.parser.tables()?;
        let select = self.rows_to_change(tables)?;
        let flow = select.flow(self.package, &self.flows);
        let deletes = |manifest: &&Manifest| manifest.sql == Some(Statement::Delete) && manifest.takes == flow;
        let manifest = self.package.skills.iter().find(deletes);
        let manifest = manifest.ok_or_else(|| self.parser.expected_at(start, message!("expected-deletable-rows")))?;
        self.push_query(&select)?;
        self.push(Step::new(&manifest.id))
    }

    pub fn rows_to_change(&mut self, from: Vec<Joined>) -> Parsed<Select> {
        let own = from.first().and_then(Joined::name).filter(|_| from.len() > 1);
        let columns = vec![own.map_or(Column::All, |name| Column::AllOf(name.to_owned()))];
        let filter = self.parser.after("WHERE", Parser::expression)?;
        let mut select = Select { columns, from, filter, ..Select::default() };
        self.parser.ending(&mut select).map(|()| select)
    }

    fn insert(&mut self) -> Parsed<()> {
        let table = self.parser.path()?;
        let names = self.parser.after("(", |parser| parser.list_up_to(")", Parser::word))?.unwrap_or_default();
        let start = self.parser.position();
        let miscounted = |parser: &Parser| parser.expected_at(start, message!("expected-value-per-column"));
        if !self.parser.takes("VALUES") {
            let mut select = self.parser.query()?;
            if !names.is_empty() {
                let values: Option<Vec<_>> = select.columns.iter().map(|column| column.expr().cloned()).collect();
                let values =
                    values.filter(|values| values.len() == names.len()).ok_or_else(|| miscounted(self.parser))?;
                select.columns =
                    names.into_iter().zip(values).map(|(name, value)| Column::Named(name, value)).collect();
            }
            self.push_query(&select)?;
            return self.push(self.step_of(Statement::Append)?.with("in", table));
        }
        let rows =
            self.parser.list(|parser| parser.require("(").and_then(|()| parser.list_up_to(")", Parser::json)))?;
        for values in rows {
            if values.len() != names.len() {
                return Err(miscounted(self.parser));
            }
            let set: Args = names.iter().cloned().zip(values).collect();
            self.push(self.step_of(Statement::Insert)?.with("in", &*table).with("set", set))?;
        }
        Ok(())
    }

    fn export(&mut self) -> Parsed<()> {
        let path = self.parser.path()?;
        let step = self.step_of(Statement::Export)?;
        self.query()?;
        self.push(match path.rsplit_once('/') {
            Some((folder, name)) => step.with("name", name).with("in", folder),
            None => step.with("name", path),
        })
    }

    fn create(&mut self) -> Parsed<()> {
        let start = self.parser.position();
        let path = self.parser.path()?;
        let unqualified = || self.parser.expected_at(start, message!("expected-database-and-name"));
        let (database, name) = path.rsplit_once('.').ok_or_else(unqualified)?;
        self.parser.require("AS")?;
        self.query()?;
        self.push(self.step_of(Statement::Create)?.with("in", database).with("name", name))
    }

    fn add_column(&mut self) -> Parsed<()> {
        let table = self.parser.path()?;
        self.parser.require("ADD")?;
        self.parser.takes("COLUMN");
        let mut step = self.step_of(Statement::AddColumn)?.with("in", table).with("name", self.parser.word()?);
        if self.parser.sees_a_name() {
            step = step.with("holds", name_of(self.parser.kind()?));
        }
        self.push(step)
    }

    fn step_of(&self, statement: Statement) -> Parsed<Step> {
        self.manifest_of(statement).map(|manifest| Step::new(&manifest.id))
    }

    fn manifest_of(&self, statement: Statement) -> Parsed<&'a Manifest> {
        let manifest = self.package.skills.iter().find(|manifest| manifest.sql.as_ref() == Some(&statement));
        manifest.ok_or_else(|| Cause::NoSuchSkill.because(message!("notation-no-such-skill")))
    }

    pub fn push_query(&mut self, select: &Select) -> Parsed<()> {
        self.push(self.step_of(Statement::Select)?.with("query", select.to_json()?))
    }

    pub fn push(&mut self, step: Step) -> Parsed<()> {
        if self.steps.len() == MOST_STEPS {
            return Err(Cause::Limit.because(message!("notation-too-many-steps")));
        }
        self.flows.push(self.package.flow_of(&step, &self.flows));
        self.steps.push(step);
        Ok(())
    }
}

impl Parser<'_> {
    /// A constant, `[a, list]` or `{an: object}`.
    fn json(&mut self) -> Parsed<Json> {
        self.nested(|parser| {
            if parser.takes("[") {
                return parser.list_up_to("]", Self::json).map(Json::Array);
            }
            if parser.takes("{") {
                let entry = |parser: &mut Self| Ok((parser.word()?, parser.require(":").and_then(|()| parser.json())?));
                return parser.list_up_to("}", entry).map(|entries| Json::Object(entries.into_iter().collect()));
            }
            let start = parser.position();
            parser.signed()?.to_json().ok_or_else(|| parser.expected_at(start, message!("expected-constant")))
        })
    }
}
