//! Parsing statements into steps. Any skill can be called by its id, and its manifest may give it a statement of SQL too.

use serde_json::{Value as Json, json};

use super::parser::{Parsed, Parser};
use super::tokens::Token;
use crate::{
    Args, Cause, Column, Condition, Expr, Flow, Function, Joined, Manifest, Package, ParamKind, Plan, Select,
    Statement, Step, loosely, name_of,
};

/// Well above what L1 admits, so that it is L1 that says so.
/// It only bounds the parser's work. The executor has a lower limit.
const MOST_STEPS: usize = 1000;

struct Writer<'a, 'b> {
    parser: &'a mut Parser<'b>,
    package: &'a Package,
    steps: Vec<Step>,
    /// What each step gives.
    flows: Vec<Flow>,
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
            Err(Cause::NoSuchSkill.because("Dropping or emptying a table is not authorised: no skill does it."))
        } else {
            Err(self.parser.expected("SELECT, UPDATE, DELETE, INSERT, EXPORT or a skill's id"))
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
        let wanted = "fields compared with values, as anything more needs a SELECT,";
        conditions.map(|all| json!(all)).ok_or_else(|| self.parser.expected_at(start, wanted))
    }

    fn query(&mut self) -> Parsed<()> {
        let select = self.parser.query()?;
        self.push_query(&select)
    }

    fn update(&mut self) -> Parsed<()> {
        let table = self.parser.table()?;
        self.parser.require("SET")?;
        let assignments = self.parser.list(|parser| {
            let (start, field) = (parser.position(), parser.dotted_name()?);
            let own = table.name().and_then(|table| Joined::unqualified(table, &field)).unwrap_or(&field).to_owned();
            parser.require("=")?;
            Ok((start, own, parser.expression()?))
        })?;
        let others = self.parser.after("FROM", Parser::tables)?.unwrap_or_default();
        let mut select = self.rows_to_change([vec![table], others].concat())?;
        let flow = select.flow(self.package, &self.flows);

        let mut steps = Vec::<Step>::new();
        for (start, field, value) in assignments {
            let is_fitting = |manifest: &&Manifest| {
                let Some(Statement::Update { field: own, when, .. }) = &manifest.sql else { return false };
                let is_the_field = own.as_deref().is_none_or(|own| loosely(own) == loosely(&field));
                manifest.takes == flow && is_the_field && when.is_none_or(|when| as_a_flag(&value) == Some(when))
            };
            let manifest = self.package.skills.iter().find(is_fitting);
            let manifest = manifest.ok_or_else(|| self.parser.expected_at(start, "a field that can be set to this"))?;
            if steps.last().is_none_or(|last| last.skill != manifest.id) {
                steps.push(Step::new(&manifest.id));
            }
            let (Some(Statement::Update { param: Some(name), .. }), Some(step)) = (&manifest.sql, steps.last_mut())
            else {
                continue;
            };
            let mut computed = || {
                let name = format!("new {field}");
                select.columns.push(Column::Named(name.clone(), value.clone()));
                name
            };
            let kind = manifest.params.iter().find(|param| param.name == *name).map(|param| param.kind);
            match (kind, value.to_json()) {
                (Some(ParamKind::Assignments), constant) => {
                    let given = constant.unwrap_or_else(|| json!({"field": computed()}));
                    step.args.entry(name).or_insert_with(|| json!({}))[&field] = given;
                }
                (Some(ParamKind::Pattern), _) => {
                    step.args.extend([(name.clone(), format!("{{{}}}", computed()).into())])
                }
                (_, Some(constant)) => step.args.extend([(name.clone(), constant)]),
                (_, None) => return Err(self.parser.expected_at(start, "a fixed value for this field")),
            }
        }
        self.push_query(&select)?;
        steps.into_iter().try_for_each(|step| self.push(step))
    }

    fn delete(&mut self) -> Parsed<()> {
        let (start, tables) = (self.parser.position(), self.parser.tables()?);
        let select = self.rows_to_change(tables)?;
        let flow = select.flow(self.package, &self.flows);
        let deletes = |manifest: &&Manifest| manifest.sql == Some(Statement::Delete) && manifest.takes == flow;
        let manifest = self.package.skills.iter().find(deletes);
        let manifest = manifest.ok_or_else(|| self.parser.expected_at(start, "rows that can be deleted"))?;
        self.push_query(&select)?;
        self.push(Step::new(&manifest.id))
    }

    fn rows_to_change(&mut self, from: Vec<Joined>) -> Parsed<Select> {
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
        let miscounted = |parser: &Parser| parser.expected_at(start, "one value for each column that is named");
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
        let (path, step) = (self.parser.path()?, self.step_of(Statement::Export)?);
        self.query()?;
        self.push(match path.rsplit_once('/') {
            Some((folder, name)) => step.with("name", name).with("in", folder),
            None => step.with("name", path),
        })
    }

    fn create(&mut self) -> Parsed<()> {
        let (start, path) = (self.parser.position(), self.parser.path()?);
        let unqualified = || self.parser.expected_at(start, "a database and a name, like shop.archive,");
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
        manifest.ok_or_else(|| Cause::NoSuchSkill.because("This statement is not authorised: no skill does it."))
    }

    fn push_query(&mut self, select: &Select) -> Parsed<()> {
        self.push(self.step_of(Statement::Select)?.with("query", select.to_json()?))
    }

    fn push(&mut self, step: Step) -> Parsed<()> {
        if self.steps.len() == MOST_STEPS {
            return Err(Cause::Limit.because("The plan has too many steps. Split it into several tasks."));
        }
        self.flows.push(self.package.flow_of(&step, &self.flows));
        self.steps.push(step);
        Ok(())
    }
}

fn as_a_flag(value: &Expr) -> Option<bool> {
    match value {
        Expr::Flag(flag) => Some(*flag),
        Expr::Number(number) => [false, true].into_iter().find(|flag| *number == u8::from(*flag).into()),
        _ => None,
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
            parser.signed()?.to_json().ok_or_else(|| parser.expected_at(start, "a value, such as 'text' or 12,"))
        })
    }
}
