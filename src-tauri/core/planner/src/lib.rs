//! Turns a request into a plan, or into a question.
//!
//! 1. [`ground`] finds what the request mentions.
//! 2. [`grammar`] lists the plans that the manifests allow from those findings, and checks each against the request.
//! 3. [`search`] lets the model choose among them, best first.
//! 4. [`decide`] offers the winner, or asks.

mod decide;
mod grammar;
mod ground;
mod notation;
mod search;

use belay_intent::{Catalog, Package, Plan, Refusal};
use belay_model::{Engine, ModelError, Observer, Prompt};
use jiff::civil::DateTime;

pub use decide::Outcome;
use ground::{Mentions, Request, Vocabulary};

pub struct Planner {
    package: Package,
    vocabulary: Vocabulary,
}

/// What the planner may ask of the rest of Belay.
pub trait Surroundings {
    /// The names of places and things for which `is_mentioned` holds.
    fn lookup(&self, is_mentioned: &dyn Fn(&str) -> bool) -> Catalog;
    /// L1 and L2.
    fn vet(&self, plan: &Plan) -> Result<(), Refusal>;
    fn now(&self) -> DateTime;
}

impl Planner {
    pub fn new(package: Package) -> Result<Self, toml::de::Error> {
        Ok(Self { vocabulary: Vocabulary::new(&package)?, package })
    }

    /// The same for every person and every request.
    pub fn prompt(&self) -> Prompt {
        notation::prompt(&self.package)
    }

    pub fn plan(
        &self,
        request: &str,
        surroundings: &dyn Surroundings,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<Outcome, ModelError> {
        let grounded = match self.ground(request, surroundings) {
            Ok(grounded) => grounded,
            Err(refusal) => return Ok(Outcome::Refused(refusal)),
        };
        let candidates = grammar::candidates(&grounded, &self.package);
        let ranking = search::rank(request.trim(), &candidates, &self.package, surroundings, engine, observer)?;
        Ok(decide::decide(&grounded, ranking, &self.package))
    }

    /// Every plan that the model would be allowed to choose, best supported first. It needs no model.
    pub fn admitted(&self, request: &str, surroundings: &dyn Surroundings) -> Result<Vec<Plan>, Refusal> {
        let candidates = grammar::candidates(&self.ground(request, surroundings)?, &self.package);
        Ok(candidates.into_iter().map(|candidate| candidate.plan).collect())
    }

    fn ground<'a>(&self, text: &'a str, surroundings: &dyn Surroundings) -> Result<Request<'a>, Refusal> {
        let mentions = Mentions::new(text, &self.vocabulary)?;
        let catalog = surroundings.lookup(&|name| mentions.include(name));
        Ok(Request::ground(mentions, catalog, &self.vocabulary, surroundings.now()))
    }
}
