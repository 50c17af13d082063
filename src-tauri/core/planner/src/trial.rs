//! What a plan would come to, as far as running its searches shows.

use belay_plan::{Column, Expr, Flow, Function, Manifest, Package, Plan, Risk, Select, Statement, Step, fold};

use crate::reading::prose_of;
use crate::{Found, Surroundings};

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// For each search.
    found: Vec<Option<Found>>,
    /// The steps that were not tried, whatever their case or the wording of their sentences.
    rest: String,
    /// No row passes the conditions of one of its searches.
    pub finds_nothing: bool,
}

/// Runs searches, and only those.
#[derive(Clone, Copy)]
pub struct Trials<'a> {
    pub package: &'a Package,
    pub surroundings: &'a dyn Surroundings,
}

impl Trial {
    /// How many things its first search finds.
    pub fn count(&self) -> Option<usize> {
        Some(self.found.first()?.as_ref()?.count)
    }
}

impl Trials<'_> {
    pub fn of(&self, plan: &Plan) -> Trial {
        let searches = plan.searches(self.package);
        let found: Vec<_> = searches.iter().map(|search| self.surroundings.find(search)).collect();
        let tried = || searches.iter().zip(&found).filter(|(_, found)| found.is_some());
        let untried = plan.steps.iter().filter(|step| !tried().any(|(search, _)| search.steps.contains(step)));
        let mut rest: Vec<_> = untried.map(|step| self.without_prose(step)).collect();
        if plan.acts(self.package) {
            // The new values of a change are named columns of its search.
            let columns = self.queries(plan).flat_map(|select| select.columns);
            rest.extend(
                columns.filter(|column| matches!(column, Column::Named(..))).map(|column| format!("{column:?}")),
            );
        }
        let is_a_total_of_nothing =
            |select: Select| select.summarises() && self.has_rows(&select, select.filter.clone()) == Some(false);
        let finds_nothing =
            found.iter().flatten().any(|found| found.count == 0) || self.queries(plan).any(is_a_total_of_nothing);
        Trial { found, rest: fold(&rest.join("\n")), finds_nothing }
    }

    fn without_prose(&self, step: &Step) -> String {
        let mut args = step.args.clone();
        for (name, _) in prose_of(step, self.package) {
            args.remove(name);
        }
        format!("{} {args:?}", step.skill)
    }

    /// Whether it leaves out rows by a pattern that no row fits.
    pub fn excepts_nothing(&self, plan: &Plan) -> bool {
        self.queries(plan).any(|select| {
            let mut excepted = select.filter.iter().flat_map(Expr::conjuncts).filter_map(excepted_by);
            excepted.any(|test| self.has_rows(&select, Some(test.clone())) == Some(false))
        })
    }

    /// Those that read no earlier step.
    fn queries(&self, plan: &Plan) -> impl Iterator<Item = Select> {
        let queries = plan.steps.iter().filter_map(|step| self.package.manifest(&step.skill)?.query(step));
        queries.filter(|select| select.steps().is_empty() && !select.from.is_empty())
    }

    fn has_rows(&self, select: &Select, filter: Option<Expr>) -> Option<bool> {
        let from = select.from.clone();
        let first_row = Select { columns: vec![Column::All], from, filter, limit: Some(1), ..Select::default() };
        let querying = self.package.skills.iter().find(|manifest| manifest.sql == Some(Statement::Select))?;
        let step = Step::new(&querying.id).with("query", first_row.to_json().ok()?);
        Some(self.surroundings.find(&Plan { request: None, steps: vec![step] })?.count > 0)
    }
}

/// The pattern test that `test` is the opposite of.
fn excepted_by(test: &Expr) -> Option<&Expr> {
    let Expr::Call(Function::Not, inner) = test else { return None };
    inner.first().filter(|inner| matches!(inner, Expr::Call(Function::Like, _)))
}

/// Whether it deletes or sends all that a table or a place holds.
pub fn is_sweeping(plan: &Plan, package: &Package) -> bool {
    let manifest = |index: usize| package.manifest(&plan.steps[index].skill);
    (1..plan.steps.len()).any(|index| {
        let source = plan.steps[index].from.map_or(index - 1, |number| number - 1);
        let query = manifest(source).and_then(|search| search.query(&plan.steps[source]));
        let takes_all =
            query.is_some_and(|query| query.filter.is_none() && query.limit.is_none() && query.offset.is_none());
        let is_final = |manifest: &Manifest| {
            manifest.takes != Flow::Nothing
                && (manifest.risk == Risk::Notify || manifest.sql == Some(Statement::Delete))
        };
        takes_all && manifest(index).is_some_and(is_final)
    })
}
