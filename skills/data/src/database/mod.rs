//! An open database, of either kind.

mod batch;
mod blobs;
mod change;
mod draft;
mod effect;
mod engine;
mod fields;
mod host;
mod item;
mod locate;
mod net;
mod page;
mod planned;
mod postgres;
mod replay;
mod sqlite;
mod standing;
mod storage;
mod structure;
mod surveys;
mod trial;

use std::collections::HashMap;
use std::sync::Arc;

use belay_executor::{Place, Result, World};
use belay_intent::{Cause, Refusal, fold};
use jiff::tz::TimeZone;

pub use change::Target;
pub use effect::{TableEffect, impact_of_rows};
pub use engine::Act;
pub use fields::DERIVED_NAME;
pub use fields::Needs;
pub use host::{Request, Wishes};
pub use page::Page;
pub use structure::{Column, Relation};

use crate::reading::{Habits, Survey};
use draft::Draft;
use engine::{Engine, Purpose, listed};

pub struct Database {
    pub name: String,
    pub relations: Vec<Arc<Relation>>,
    pub zone: TimeZone,
    /// What the plan says about numbers and dates that are stored as text.
    pub habits: Habits,
    engine: Box<dyn Engine>,
    /// What earlier steps do to it.
    draft: Arc<Draft>,
    surveys: HashMap<String, Vec<Survey>>,
}

impl Database {
    pub fn for_reading(place: &Place, world: &World) -> Result<Self> {
        Self::open(place, false, world)
    }

    fn open(place: &Place, writable: bool, world: &World) -> Result<Self> {
        let zone = world.now.time_zone().clone();
        let engine: Box<dyn Engine> = if place.is_a_server() {
            Box::new(postgres::Postgres::open(place, writable, world)?)
        } else {
            Box::new(sqlite::Sqlite::open(place, writable)?)
        };
        let (relations, habits, draft, surveys) = Default::default();
        let mut database = Self { name: place.name.clone(), relations, zone, habits, engine, draft, surveys };
        database.read_structure().map(|()| database)
    }

    fn read_structure(&mut self) -> Result<()> {
        let mut relations = self.engine.relations()?;
        structure::link_by_names(&mut relations);
        self.relations = relations.into_iter().map(Arc::new).collect();
        Ok(())
    }

    pub fn exactly(&self, name: &str) -> Option<Arc<Relation>> {
        self.relations.iter().find(|relation| relation.name == name).cloned()
    }

    pub fn relation(&self, name: &str) -> Result<Arc<Relation>, Refusal> {
        let alike: Vec<_> = self.relations.iter().filter(|relation| fold(&relation.name) == fold(name)).collect();
        self.exactly(name).or_else(|| alike.first().copied().filter(|_| alike.len() == 1).cloned()).ok_or_else(|| {
            let known = listed(&self.relations, |relation| relation.name.clone());
            Cause::UnknownName.because(format!("{} has no table “{name}”. It has: {known}.", self.name))
        })
    }

    /// Runs `work`, and stops its statements once `check` fails or time is up.
    pub fn watched<T: Send>(
        &mut self,
        check: &dyn Fn() -> Result<()>,
        work: impl FnOnce(&mut Self) -> Result<T> + Send,
    ) -> Result<T> {
        let stop = self.engine.stopper();
        belay_query::watched(&*stop, check, move || work(self))
    }

    /// Runs `work` in a transaction, which is rolled back unless it is meant to be committed and all went well.
    fn within<T>(&mut self, purpose: Purpose, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.engine.begin(purpose)?;
        let is_final = purpose == Purpose::Commit;
        let relations = self.relations.clone();
        // Only now can nobody else change the structure.
        let outcome = if is_final { self.read_structure() } else { Ok(()) }.and_then(|()| work(self));
        let ended = self.engine.end(is_final && outcome.is_ok());
        if !is_final {
            self.relations = relations;
        }
        outcome.and_then(|value| ended.map(|()| value))
    }
}
