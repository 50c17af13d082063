//! Skills that query, change and report on tables: SQLite, PostgreSQL, CSV and XLSX.

mod assignment;
mod cell;
mod change;
mod database;
mod derived;
mod emptying;
mod idioms;
mod location;
mod outline;
mod profile;
mod reading;
mod report;
mod rounding;
mod search;
mod sheet;

use std::sync::Arc;

use belay_disk::FileEffect;
use belay_executor::{Binding, Bound, Domain, Error, Place, PlaceKind, Result, Skills, World, domain};
use belay_intent::{Catalog, Cause, Package, Step};

use database::{Database, Page, TableEffect};
use report::Format;

pub struct DataSkills {
    package: Package,
    recent: Arc<sheet::Recent>,
    profiles: profile::Profiles,
}

impl DataSkills {
    pub fn new() -> Result<Self> {
        let words = [include_str!("../words/en.toml"), include_str!("../words/zh.toml")];
        let package = Package::parse(include_str!("../manifest.toml"), &words);
        Ok(Self {
            package: package.map_err(|cause| Error::fault("load the data skills", cause))?,
            recent: Arc::default(),
            profiles: profile::Profiles::default(),
        })
    }
}

impl Skills for DataSkills {
    fn package(&self) -> Package {
        self.package.clone()
    }

    fn domains(&self) -> Vec<Domain> {
        vec![domain::<TableEffect>(), domain::<Page>(), domain::<FileEffect>()]
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        match step.skill.as_str() {
            "db.find" => search::find(step.arguments()?, &self.recent, binding),
            "db.query" => search::query(step.arguments()?, &self.recent, binding),
            "db.join" => search::join(step.arguments()?, &self.recent, binding),
            "db.update" | "db.delete" => change::rows(step.arguments()?, &self.recent, binding),
            "db.insert" => change::insert(step.arguments()?, &self.recent, binding),
            "db.append" => change::append(step.arguments()?, binding),
            "db.add_column" => change::add_column(step.arguments()?, &self.recent, binding),
            "db.import" => change::import(step.arguments()?, binding),
            "report.chart" => report::chart(step.arguments()?, binding),
            "report.export" => report::write(step.arguments()?, Format::Csv, binding),
            "report.write" => report::write(step.arguments()?, Format::Html, binding),
            other => Err(Cause::NoSuchSkill.because(format!("There is no skill {other}.")).into()),
        }
    }

    fn lookup(&self, is_mentioned: &dyn Fn(&str) -> bool, world: &World) -> Catalog {
        outline::catalog(is_mentioned, &self.profiles, world)
    }

    fn test(&self, place: &Place, world: &World) -> Result<()> {
        if place.kind == PlaceKind::Database { Database::for_reading(place, world).map(drop) } else { Ok(()) }
    }
}
