//! Plans and effects call places by name. What is stored keeps which place each name meant, so a name can change hands.

use std::collections::BTreeMap;
use std::sync::Arc;

use belay_plan::{Package, ParamKind, Plan, fold};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Place, PlaceKind, Rules, World};

/// The name of each place at one time, by id. What was stored without any knows each place by its id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlaceNames(Option<BTreeMap<String, String>>);

/// A plan to run again, with the names that it uses.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reused {
    pub plan: Plan,
    pub unticked: Vec<String>,
    #[serde(default)]
    pub places: PlaceNames,
}

impl PlaceNames {
    pub fn of<'a>(places: impl IntoIterator<Item = &'a Place>) -> Self {
        Self(Some(places.into_iter().map(|place| (place.id.clone(), place.name.clone())).collect()))
    }

    /// `None` for a place that was not there then.
    pub fn name_of<'a>(&'a self, place: &'a Place) -> Option<&'a str> {
        self.0.as_ref().map_or(Some(&place.id), |names| names.get(&place.id)).map(String::as_str)
    }

    pub fn id_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.iter().flatten().find(|(_, known)| *known == name).map_or(name, |(id, _)| id)
    }

    /// `text` with today's name of the place that it starts with, if that is one of these kinds.
    pub fn respell(&self, text: &str, kinds: &[PlaceKind], world: &World) -> Option<String> {
        let known = world.all_places().filter(|place| kinds.contains(&place.kind));
        let named = known.filter_map(|place| Some((place, after_name(text, self.name_of(place)?, place.kind)?)));
        let (place, rest) = named.min_by_key(|(_, rest)| rest.len())?;
        Some(format!("{}{rest}", place.name))
    }

    /// Each place that is called something else by now, with its name of then.
    pub fn renamed<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (&'a str, &'a Place)> {
        let known = world.all_places().filter_map(|place| Some((self.name_of(place)?, place)));
        known.filter(|(then, place)| *then != place.name)
    }
}

impl Reused {
    /// Spells the plan with today's names. It keeps the old ones if a name also stands where no place is expected, as in
    /// a condition on a file's path, because only they are sure to mean the same.
    pub fn up_to_date(self, package: &Package, world: &World) -> Self {
        let renamed: Vec<_> = self.places.renamed(world).collect();
        if renamed.is_empty() {
            return self;
        }
        let names_a_renamed_place = |value: &Json| {
            let text = fold(&value.to_string());
            renamed.iter().any(|(then, place)| text.contains(&fold(then)) || text.contains(&fold(&place.name)))
        };
        let mut plan = self.plan.clone();
        for step in &mut plan.steps {
            for param in package.manifest(&step.skill).iter().flat_map(|manifest| &manifest.params) {
                let Some(value) = step.args.get_mut(&param.name) else { continue };
                let kinds = PlaceKind::named_by(param.kind);
                if matches!(param.kind, ParamKind::Conditions | ParamKind::Query) && names_a_renamed_place(value) {
                    return self;
                }
                let values = match value {
                    Json::Array(list) => &mut list[..],
                    single => std::slice::from_mut(single),
                };
                for value in values {
                    if let Some(text) = value.as_str().and_then(|text| self.places.respell(text, kinds, world)) {
                        *value = text.into();
                    }
                }
            }
        }
        let with_items = [PlaceKind::Folder, PlaceKind::Database, PlaceKind::Mail];
        let unticked =
            self.unticked.iter().map(|key| self.places.respell(key, &with_items, world).unwrap_or_else(|| key.clone()));
        let known = world.all_places().filter(|place| self.places.name_of(place).is_some());
        Self { plan, unticked: unticked.collect(), places: PlaceNames::of(known) }
    }
}

impl PlaceKind {
    /// The kinds of place that an argument can start with.
    pub(crate) fn named_by(param: ParamKind) -> &'static [Self] {
        match param {
            ParamKind::Folders | ParamKind::Item | ParamKind::Destination => &[Self::Folder],
            ParamKind::Table => &[Self::Database, Self::Folder],
            ParamKind::Database => &[Self::Database],
            ParamKind::Account | ParamKind::Mailbox => &[Self::Mail],
            ParamKind::Webhook => &[Self::Webhook],
            ParamKind::Service => &[Self::Service],
            _ => &[],
        }
    }
}

/// What follows the place's name in `text`, if it starts with it: `/Tax` in `Docs/Tax`, `.orders` in `shop.orders`.
pub(crate) fn after_name<'a>(text: &'a str, name: &str, kind: PlaceKind) -> Option<&'a str> {
    let separator = if kind == PlaceKind::Database { '.' } else { '/' };
    let mut ends = text.match_indices(separator).map(|(at, _)| at).chain([text.len()]);
    let name = fold(name);
    ends.find(|&end| fold(&text[..end]) == name).map(|end| &text[end..])
}

impl World {
    /// The places that were there when `names` were taken, under those names, and the rules as they apply to them.
    pub fn as_known_by(&self, names: &PlaceNames) -> Self {
        let as_then = |places: &[Place]| {
            let renamed = |place: &Place| Some(Place { name: names.name_of(place)?.to_owned(), ..place.clone() });
            places.iter().filter_map(renamed).collect()
        };
        let translated = |policy: &crate::Policy| policy.with_names(names, self);
        let rules = Rules {
            policy: self.rules.policy.as_ref().map(translated).map_err(Clone::clone),
            shadow: self.rules.shadow.as_ref().map(translated),
        };
        Self { places: as_then(&self.places), removed: as_then(&self.removed), rules: Arc::new(rules), ..self.clone() }
    }
}
