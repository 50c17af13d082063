//! Where a plan's table is.

use belay_executor::{Place, PlaceKind, World};
use belay_intent::{Cause, Refusal, fold};

pub enum Location<'a> {
    Table(&'a Place, String),
    File,
}

impl<'a> Location<'a> {
    /// `shop.orders`, or the path of a file.
    pub fn of(path: &str, world: &'a World) -> Result<Self, Refusal> {
        let in_database = |(dot, _)| {
            let place = world.places_of(PlaceKind::Database).find(|place| fold(&place.name) == fold(&path[..dot]))?;
            Some(Self::Table(place, path[dot + 1..].to_owned()))
        };
        match (path.rmatch_indices('.').find_map(in_database), path.split_once('.')) {
            (Some(table), _) => Ok(table),
            _ if path.contains('/') => Ok(Self::File),
            (_, Some((database, _))) => world.place(PlaceKind::Database, database).map(|_| Self::File),
            _ => Err(Cause::UnknownName
                .because(format!("“{path}” is no table. Write it like shop.orders, or Folder/file.csv."))),
        }
    }
}

pub fn is_in_a_file(source: &belay_intent::Source) -> bool {
    source.path.contains('/')
}
