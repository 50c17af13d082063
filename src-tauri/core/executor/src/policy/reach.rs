//! What each step of a plan touches, as far as the plan itself says. Where it leaves a place unsaid, all are counted.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use belay_plan::{Condition, Flow, Manifest, Op, Package, ParamKind, Period, Plan, Risk, Select, Step};
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use crate::place_names::after_name;
use crate::{Impact, Place, PlaceKind, World};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Touch {
    pub skill: String,
    /// The plainer skills whose work its effects do.
    #[serde(default)]
    pub same_as: Vec<String>,
    pub risk: Risk,
    pub places: Vec<String>,
    /// The columns that it changes, each after its table and a dot. `*` is all of them.
    pub columns: Vec<String>,
    /// How many days its conditions on dates span.
    pub days: Option<u32>,
}

impl Touch {
    /// Adds what the step's preview has shown, which the plan may not have said: a link can lead into another place.
    pub(crate) fn add(&mut self, impact: &Impact) {
        add_new(&mut self.places, &impact.places);
        let other = impact.same_as.filter(|skill| *skill != self.skill);
        add_new(&mut self.same_as, other.map(str::to_owned).as_slice());
    }
}

pub(super) fn add_new(known: &mut Vec<String>, more: &[String]) {
    for one in more {
        if !known.contains(one) {
            known.push(one.clone());
        }
    }
}

pub fn reach(plan: &Plan, package: &Package, world: &World) -> Vec<Touch> {
    let mut touches = Vec::<Touch>::new();
    let mut tables = Vec::<Option<String>>::new();
    for (step, manifest) in plan.steps.iter().filter_map(|step| Some((step, package.manifest(&step.skill)?))) {
        let source = step.from.unwrap_or(touches.len()).checked_sub(1).filter(|_| manifest.takes != Flow::Nothing);
        let mut places: BTreeSet<_> =
            source.and_then(|at| touches.get(at)).into_iter().flat_map(|touch| touch.places.clone()).collect();
        let query = manifest.query(step);
        let earlier = query.iter().flat_map(|select| select.steps()).filter_map(|at| touches.get(at));
        places.extend(earlier.flat_map(|touch| touch.places.clone()));
        let is_from_a_database = places.iter().any(|name| world.place(PlaceKind::Database, name).is_ok());
        for param in &manifest.params {
            let kinds = PlaceKind::named_by(param.kind);
            let named = texts(step.args.get(&param.name));
            let of_the_kind = || world.places.iter().filter(|place| kinds.contains(&place.kind));
            let is_named = |place: &&Place| {
                named.iter().any(|path| after_name(&plainly(path, world), &place.name, place.kind).is_some())
            };
            let found: Vec<_> = of_the_kind().filter(is_named).collect();
            let has_its_own = of_the_kind().any(|place| places.contains(&place.name)) && !is_from_a_database;
            let is_unsaid = found.is_empty() && (named.is_empty() || param.kind == ParamKind::Mailbox) && !has_its_own;
            places.extend(found.into_iter().chain(of_the_kind().filter(|_| is_unsaid)).map(|place| place.name.clone()));
        }
        let own_table = argument(manifest, step, ParamKind::Table)
            .and_then(Json::as_str)
            .map(|path| plainly(path.split('#').next().unwrap_or(path), world));
        let table = source.and_then(|at| tables.get(at).cloned()).unwrap_or(own_table);
        let changes_rows = manifest.risk == Risk::Change && manifest.takes == Flow::Items("record".into());
        let set = argument(manifest, step, ParamKind::Assignments).and_then(Json::as_object);
        let names = set.map_or(vec!["*"], |set| set.keys().map(String::as_str).collect());
        let columns = table
            .iter()
            .filter(|_| changes_rows)
            .flat_map(|table| names.iter().map(move |name| format!("{table}.{name}")))
            .collect();
        let conditions = argument(manifest, step, ParamKind::Conditions).map(Condition::list);
        let conditions = conditions.or_else(|| query.as_ref().map(Select::conditions)).unwrap_or_default();
        let finders = query.iter().flat_map(Select::tables).filter_map(|table| package.finder_of(table));
        touches.push(Touch {
            skill: step.skill.clone(),
            same_as: finders.map(|finder| finder.id.clone()).collect(),
            risk: manifest.risk,
            places: places.into_iter().collect(),
            columns,
            days: days(&conditions, world.now.datetime()),
        });
        tables.push(table);
    }
    touches
}

fn argument<'a>(manifest: &Manifest, step: &'a Step, kind: ParamKind) -> Option<&'a Json> {
    manifest.params.iter().filter(|param| param.kind == kind).find_map(|param| step.args.get(&param.name))
}

fn texts(value: Option<&Json>) -> Vec<&str> {
    let all = value.map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    all.into_iter().flatten().filter_map(Json::as_str).collect()
}

/// A path as it starts from its place's name, however the plan spells it.
pub(super) fn plainly(path: &str, world: &World) -> String {
    let inside = world
        .places_of(PlaceKind::Folder)
        .find_map(|place| Some(Path::new(&place.name).join(Path::new(path).strip_prefix(&place.address).ok()?)));
    let path = inside.as_deref().unwrap_or(Path::new(path));
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    names.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A stretch with no end runs to today, and one with no start is endless.
fn days(conditions: &[Condition], now: DateTime) -> Option<u32> {
    fn bounds(condition: &Condition, now: DateTime, all: &mut Vec<(Option<DateTime>, Option<DateTime>)>) {
        match condition {
            Condition::All { all: inner } | Condition::Any { any: inner } => {
                inner.iter().for_each(|condition| bounds(condition, now, all))
            }
            Condition::Value { op, value, .. } => {
                let period = value.as_str().and_then(|text| Period::parse(text, now));
                all.extend(period.and_then(|Period { start, end }| match op {
                    Op::Is => Some((Some(start), Some(end))),
                    Op::Above | Op::AtLeast => Some((Some(start), None)),
                    Op::Below | Op::AtMost => Some((None, Some(end))),
                    _ => None,
                }));
            }
            Condition::Not { .. } | Condition::Fields { .. } => {}
        }
    }
    let mut all = Vec::new();
    conditions.iter().for_each(|condition| bounds(condition, now, &mut all));
    all.first()?;
    let start = all.iter().filter_map(|bound| bound.0).min();
    let end = all.iter().filter_map(|bound| bound.1).max().unwrap_or(now);
    Some(start.map_or(u32::MAX, |start| u32::try_from(end.duration_since(start).as_hours() / 24).unwrap_or(0)))
}
