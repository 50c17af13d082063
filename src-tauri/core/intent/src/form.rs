//! A plan's sentence as parts that a person can change. Each part's control follows from its manifest.

use serde::Serialize;
use serde_json::Value as Json;
use ts_rs::TS;

use crate::sentence::plain;
use crate::{Assignment, Clause, Condition, Flow, Manifest, Op, Package, Param, ParamKind, Plan, Select, Step};

#[derive(Clone, Debug, Serialize, TS)]
pub struct StepForm {
    pub skill: String,
    pub says: String,
    pub slots: Vec<Slot>,
    /// The model's choice for each value. Its `lead` is that value.
    pub decisions: Vec<Slot>,
    /// Other skills that could take its rows.
    pub alternatives: Vec<Alternative>,
    pub can_remove: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Slot {
    pub param: String,
    /// Which of its conditions or columns.
    pub index: usize,
    /// The words before it.
    pub lead: String,
    /// `None` for one that could be added.
    pub text: Option<String>,
    pub control: Control,
    pub can_remove: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "form", rename_all = "snake_case")]
pub enum Control {
    Text {
        value: String,
    },
    /// Each option is a value and its words.
    Choice {
        value: String,
        options: Vec<(String, String)>,
    },
    Condition {
        field: String,
        op: Op,
        value: String,
    },
    /// It is too involved to change in one line.
    Fixed,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Alternative {
    pub skill: String,
    pub says: String,
    /// The one argument that it needs and that the step does not have.
    pub needs: Option<String>,
}

pub fn form(plan: &Plan, package: &Package) -> Vec<StepForm> {
    let step_form = |step: &Step| {
        let manifest = package.manifest(&step.skill)?;
        Some(StepForm {
            skill: step.skill.clone(),
            says: manifest.says.clone(),
            slots: manifest.params.iter().flat_map(|param| slots(param, step.args.get(&param.name))).collect(),
            decisions: decisions(manifest, step),
            alternatives: package.skills.iter().filter_map(|other| alternative(other, manifest, step)).collect(),
            can_remove: plan.steps.len() > 1 && (manifest.takes != Flow::Nothing || manifest.risk.needs_approval()),
        })
    };
    plan.steps.iter().map(step_form).collect::<Option<_>>().unwrap_or_default()
}

fn slots(param: &Param, value: Option<&Json>) -> Vec<Slot> {
    let slot = |index: usize, text, control, can_remove| {
        let lead = if index > 0 {
            "and"
        } else if param.kind == ParamKind::Flag {
            ""
        } else {
            &param.says
        };
        Slot { param: param.name.clone(), index, lead: lead.to_owned(), text, control, can_remove }
    };
    let typed = |value: &Json| {
        value.as_str().map_or_else(|| if value.is_null() { String::new() } else { plain(value) }, str::to_owned)
    };
    match (param.kind, value) {
        (ParamKind::Conditions, _) => {
            let control = |condition: &Condition| match condition {
                Condition::Value { field, op, value } => {
                    Control::Condition { field: field.clone(), op: *op, value: typed(value) }
                }
                _ => Control::Fixed,
            };
            let given = value.map(Condition::list).unwrap_or_default();
            let blank = Control::Condition { field: String::new(), op: Op::Is, value: String::new() };
            let known = given.iter().enumerate().map(|(at, it)| slot(at, Some(it.in_words(&plain)), control(it), true));
            known.chain([slot(given.len(), None, blank, false)]).collect()
        }
        (_, None) | (ParamKind::Decisions, _) => Vec::new(),
        (ParamKind::Query, Some(query)) if let Ok(select) = Select::given(query) => {
            let clauses = select.clauses();
            let another = slot(clauses.len(), None, Control::Text { value: String::new() }, false);
            let of_clause = |(at, clause): (usize, Clause)| {
                let control = Control::Text { value: clause.notation };
                Slot { lead: clause.lead.to_owned(), ..slot(at, Some(clause.words), control, clause.can_remove) }
            };
            clauses.into_iter().enumerate().map(of_clause).chain([another]).collect()
        }
        (ParamKind::Assignments, Some(Json::Object(columns))) => {
            let column = |(at, (name, given)): (usize, (&String, &Json))| {
                let control = match given.get("by").unwrap_or(given) {
                    Json::Object(_) => Control::Fixed,
                    value => Control::Text { value: typed(value) },
                };
                slot(at, Some(Assignment::in_words(name, given, &plain)), control, columns.len() > 1)
            };
            columns.iter().enumerate().map(column).collect()
        }
        (ParamKind::Flag, Some(value)) => {
            let words = |is_on: bool| param.says.split('|').nth(usize::from(!is_on)).unwrap_or_default().to_owned();
            let options =
                [true, false].map(|it| (it.to_string(), words(it))).into_iter().filter(|(_, words)| !words.is_empty());
            let (text, control) =
                (words(value == true), Control::Choice { value: value.to_string(), options: options.collect() });
            (!text.is_empty()).then(|| slot(0, Some(text), control, param.optional)).into_iter().collect()
        }
        (kind, Some(value)) => {
            let control = match kind {
                ParamKind::OneOf => Control::Choice {
                    value: typed(value),
                    options: param.options.iter().map(|it| (it.clone(), it.clone())).collect(),
                },
                ParamKind::Object => Control::Fixed,
                _ => Control::Text { value: typed(value) },
            };
            vec![slot(0, Some(plain(value)), control, param.optional)]
        }
    }
}

fn decisions(manifest: &Manifest, step: &Step) -> Vec<Slot> {
    let Some(param) = manifest.params.iter().find(|param| param.kind == ParamKind::Decisions) else {
        return Vec::new();
    };
    let Some(Json::Object(decided)) = step.args.get(&param.name) else { return Vec::new() };
    let mut choices = step.args.get("choices").and_then(Json::as_str).map(choices_in).unwrap_or_default();
    for choice in decided.values().filter_map(Json::as_str).chain([""]) {
        choices.extend(choices.iter().all(|known| known != choice).then(|| choice.to_owned()));
    }
    let options: Vec<_> = choices.into_iter().map(|choice| (choice.clone(), choice)).collect();
    let slot = |(index, (value, choice)): (usize, (&String, &Json))| {
        let choice = choice.as_str().unwrap_or_default().to_owned();
        let control = Control::Choice { value: choice.clone(), options: options.clone() };
        Slot { param: param.name.clone(), index, lead: value.clone(), text: Some(choice), control, can_remove: false }
    };
    decided.iter().enumerate().map(slot).collect()
}

/// They have commas between them.
pub fn choices_in(list: &str) -> Vec<String> {
    list.split([',', '，', '、']).map(crate::one_line).filter(|choice| !choice.is_empty()).collect()
}

fn alternative(other: &Manifest, own: &Manifest, step: &Step) -> Option<Alternative> {
    let is_alike = other.id != own.id
        && other.takes == own.takes
        && own.takes != Flow::Nothing
        && other.risk == own.risk
        && (own.risk.needs_approval() || own.gives == other.gives && own.gives == Flow::Rows);
    let is_missing = |param: &&Param| !param.optional && !own.hands_over(param, step);
    let is_one_line =
        |param: &Param| !matches!(param.kind, ParamKind::Conditions | ParamKind::Assignments | ParamKind::Flag);
    let needs = match other.params.iter().filter(is_missing).collect::<Vec<_>>()[..] {
        [] => None,
        [only] if is_one_line(only) => Some(only.name.clone()),
        _ => return None,
    };
    is_alike.then(|| Alternative { skill: other.id.clone(), says: other.says.clone(), needs })
}

impl Manifest {
    /// Whether `step`, which is of this skill, has an argument that would do for another skill's `param`.
    pub(crate) fn hands_over(&self, param: &Param, step: &Step) -> bool {
        let family = |kind| if kind == ParamKind::NumberField { ParamKind::Field } else { kind };
        step.args.contains_key(&param.name)
            && self.params.iter().any(|own| own.name == param.name && family(own.kind) == family(param.kind))
    }
}
