//! Where a policy names places, so that its entries can follow a place whose name changes.

use super::Policy;
use crate::place_names::after_name;
use crate::{Place, PlaceKind, PlaceNames, World};

/// How an entry of the policy names a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    /// The whole entry is the name.
    Place,
    /// `Documents/Taxes`
    Path,
    /// `shop.products.price`, or `Documents/prices.csv.price`
    Column,
}

impl Reference {
    /// What the entries under a key of `policy.toml` are.
    pub fn under_key(key: &str) -> Option<Self> {
        match key {
            "place" | "places" => Some(Self::Place),
            "paths" => Some(Self::Path),
            "columns" => Some(Self::Column),
            _ => None,
        }
    }

    /// The place that `entry` is about, and the rest of the entry.
    pub fn resolve<'a, 'b>(
        self,
        entry: &'a str,
        places: impl IntoIterator<Item = &'b Place>,
    ) -> Option<(&'b Place, &'a str)> {
        let fits = |(place, rest): &(&Place, &str)| match self {
            Self::Place => rest.is_empty(),
            Self::Path => place.kind == PlaceKind::Folder,
            Self::Column => matches!(place.kind, PlaceKind::Folder | PlaceKind::Database),
        };
        let named = places.into_iter().filter_map(|place| Some((place, after_name(entry, &place.name, place.kind)?)));
        named.filter(fits).min_by_key(|(_, rest)| rest.len())
    }
}

impl Policy {
    /// The same policy for a task that knows the places of `world` by `names`.
    pub fn with_names(&self, names: &PlaceNames, world: &World) -> Self {
        // `None` if it is about a place that the task does not know.
        let translated = |reference: Reference, entry: &String| match reference.resolve(entry, world.all_places()) {
            Some((place, rest)) => names.name_of(place).map(|name| format!("{name}{rest}")),
            None => Some(entry.clone()),
        };
        let all =
            |reference, entries: &[String]| entries.iter().filter_map(|entry| translated(reference, entry)).collect();
        let mut policy = self.clone();
        policy.protected.paths = all(Reference::Path, &self.protected.paths);
        policy.protected.columns = all(Reference::Column, &self.protected.columns);
        for grant in &mut policy.grants {
            grant.places = all(Reference::Place, &grant.places);
        }
        // No place has an empty name. The rule stays, since rules are known by their numbers.
        for place in policy.rules.iter_mut().filter_map(|rule| rule.place.as_mut()) {
            *place = translated(Reference::Place, place).unwrap_or_default();
        }
        policy
    }
}
