//! Where a plan's table is.

use belay_executor::{Place, PlaceKind, Result, World};
use belay_message::{Message, message};
use belay_plan::{Cause, fold};

use crate::database::Database;

pub enum DatabaseAddress<'a> {
    Table(&'a Place, String),
    File,
}

impl<'a> DatabaseAddress<'a> {
    /// `shop.orders`, `orders` if only one database has it, or the path of a file.
    pub fn of(path: &str, world: &'a World) -> Result<Self> {
        let in_database = |(dot, _)| {
            let place = world.places_of(PlaceKind::Database).find(|place| fold(&place.name) == fold(&path[..dot]))?;
            Some(Self::Table(place, path[dot + 1..].to_owned()))
        };
        match (path.rmatch_indices('.').find_map(in_database), path.split_once('.')) {
            (Some(table), _) => Ok(table),
            _ if path.contains('/') => Ok(Self::File),
            (_, Some((database, _))) => Ok(world.place(PlaceKind::Database, database).map(|_| Self::File)?),
            _ => Self::by_its_own_name(path, world),
        }
    }

    fn by_its_own_name(table: &str, world: &'a World) -> Result<Self> {
        let mut owners: Vec<_> = world.places_of(PlaceKind::Database).collect();
        if owners.len() > 1 {
            let has_it =
                |place: &'a Place| Ok(Database::for_reading(place, world)?.relation(table).ok().map(|_| place));
            owners = owners.into_iter().map(has_it).filter_map(Result::transpose).collect::<Result<_>>()?;
        }
        match owners[..] {
            [only] => Ok(Self::Table(only, table.to_owned())),
            [] => Err(Cause::UnknownName.because(message!("table-unknown", table)).into()),
            _ => {
                let names =
                    Message::listed(owners.iter().map(|place| Message::verbatim(format!("{}.{table}", place.name))));
                Err(Cause::Ambiguous.because(message!("table-in-several-databases", names)).into())
            }
        }
    }
}

pub fn is_in_a_file(source: &belay_plan::Source) -> bool {
    source.path.contains('/')
}
