//! How skills appear in the notation's SQL, and so what kind of rows a query gives.

use serde::Deserialize;

use crate::{Args, Field, Flow, Manifest, Package, ParamKind, Plan, Risk, Select, Step, TableName, fold};

/// The kind of row that a table of a database or a sheet has.
const RECORD: &str = "record";

/// The statement that stands for a skill.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Statement {
    Select,
    /// What it finds can be read as a table. It takes `in` and `where`.
    Table {
        name: String,
        /// The field that says which `in` a row is found under.
        located_by: Option<String>,
        /// Its other arguments.
        #[serde(default)]
        args: Args,
    },
    /// Of the rows that it takes.
    Update {
        /// With none, any field.
        field: Option<String>,
        /// The argument that takes the new value.
        param: Option<String>,
        /// For a flag: the one value that it sets.
        when: Option<bool>,
        /// For a path whose last part is computed: the argument that takes its fixed start.
        under: Option<String>,
        /// The argument that takes any further computed parts of that path.
        deeper: Option<String>,
    },
    Delete,
    Insert,
    Append,
    Create,
    AddColumn,
    Export,
}

impl Package {
    /// The skill that finds the rows of the table with this name, such as `files`.
    pub fn finder(&self, table: &str) -> Option<&Manifest> {
        let finds =
            |manifest: &&Manifest| matches!(&manifest.sql, Some(Statement::Table { name, .. }) if *name == fold(table));
        self.skills.iter().find(finds)
    }

    fn only_reads(&self, step: &Step) -> bool {
        self.manifest(&step.skill).is_some_and(|manifest| manifest.risk == Risk::Read)
    }

    pub fn finder_of(&self, table: &TableName) -> Option<&Manifest> {
        if let TableName::Named(name) | TableName::Within(name, _) = table { self.finder(name) } else { None }
    }

    /// Those of a kind of row whose fields are fixed.
    pub fn fields_of(&self, flow: &Flow) -> &[Field] {
        if let Flow::Items(kind) = flow { self.rows.get(kind).map_or(&[], Vec::as_slice) } else { &[] }
    }

    /// What `step` gives, after steps that give `earlier`.
    pub fn flow_of(&self, step: &Step, earlier: &[Flow]) -> Flow {
        let Some(manifest) = self.manifest(&step.skill) else { return Flow::Nothing };
        if let Some(select) = manifest.query(step) {
            return select.flow(self, earlier);
        }
        manifest.gives.after(step.flow_taken(earlier).unwrap_or(&Flow::Nothing)).clone()
    }
}

impl Step {
    /// What it is handed, after steps that give `earlier`.
    pub(crate) fn flow_taken<'a>(&self, earlier: &'a [Flow]) -> Option<&'a Flow> {
        earlier.get(self.from.unwrap_or(earlier.len()).wrapping_sub(1))
    }
}

impl Manifest {
    /// The query among the step's arguments, if it has a sound one.
    pub fn query(&self, step: &Step) -> Option<Select> {
        let param = self.params.iter().find(|param| param.kind == ParamKind::Query)?;
        Select::given(step.args.get(&param.name)?).ok()
    }
}

impl Select {
    pub(crate) fn flow(&self, package: &Package, earlier: &[Flow]) -> Flow {
        match self.lead() {
            Some(TableName::Named(name) | TableName::Within(name, _)) => {
                package.finder(name).map_or(Flow::Items(RECORD.to_owned()), |finder| finder.gives.clone())
            }
            Some(TableName::Step(number)) => earlier.get(number.wrapping_sub(1)).cloned().unwrap_or_default(),
            _ => Flow::Rows,
        }
    }

    /// The indices of the earlier steps whose rows it reads.
    pub fn steps(&self) -> Vec<usize> {
        let index =
            |table: &TableName| if let TableName::Step(number) = table { Some(number.wrapping_sub(1)) } else { None };
        self.tables().into_iter().filter_map(index).collect()
    }
}

impl Plan {
    /// Whether any step changes or sends.
    pub fn acts(&self, package: &Package) -> bool {
        self.steps.iter().any(|step| package.acts(&step.skill))
    }

    /// Its steps for as long as they only read.
    pub fn first_search(&self, package: &Package) -> Self {
        let steps = self.steps.iter().take_while(|step| package.only_reads(step));
        Self { request: None, steps: steps.cloned().collect() }
    }

    /// Each run of steps that only read and that need no earlier step.
    pub fn searches(&self, package: &Package) -> Vec<Self> {
        let stands_alone = |step: &Step| {
            package.manifest(&step.skill).is_some_and(|manifest| {
                manifest.takes == Flow::Nothing && manifest.query(step).is_none_or(|query| query.steps().is_empty())
            })
        };
        let runs = self
            .steps
            .chunk_by(|step, next| package.only_reads(step) && package.only_reads(next) && !stands_alone(next));
        let searches = runs.filter(|run| package.only_reads(&run[0]) && stands_alone(&run[0]));
        searches.map(|run| Self { request: None, steps: run.to_vec() }).collect()
    }
}
