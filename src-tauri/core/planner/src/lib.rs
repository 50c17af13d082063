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

    /// With an `earlier` request and its plan, `request` follows it up.
    pub fn plan(
        &self,
        request: &str,
        earlier: Option<(&str, &Plan)>,
        surroundings: &dyn Surroundings,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<Outcome, ModelError> {
        let grounded = match self.ground(request, earlier.map(|(_, plan)| plan), surroundings) {
            Ok(grounded) => grounded,
            Err(refusal) => return Ok(Outcome::Refused(refusal)),
        };
        if grounded.asks_for_help() {
            return Ok(Outcome::Help);
        }
        let candidates = grammar::candidates(&grounded, earlier.map(|(_, plan)| plan), &self.package);
        let whole = earlier.map_or_else(|| request.to_owned(), |(before, _)| format!("{before}; {request}"));
        let ranking = search::rank(whole.trim(), &candidates, &self.package, surroundings, engine, observer)?;
        Ok(decide::decide(&grounded, ranking, &self.package))
    }

    /// Every plan that the model would be allowed to choose, best supported first. It needs no model.
    pub fn admitted(&self, request: &str, surroundings: &dyn Surroundings) -> Result<Vec<Plan>, Refusal> {
        let candidates = grammar::candidates(&self.ground(request, None, surroundings)?, None, &self.package);
        Ok(candidates.into_iter().map(|candidate| candidate.plan).collect())
    }

    fn ground<'a>(
        &self,
        text: &'a str,
        earlier: Option<&Plan>,
        surroundings: &dyn Surroundings,
    ) -> Result<Request<'a>, Refusal> {
        let mentions = Mentions::new(text, &self.vocabulary)?;
        // The earlier plan's source is as good as mentioned.
        let source = earlier.and_then(|plan| plan.steps.first()).into_iter().flat_map(|step| step.args.values());
        let parts: Vec<_> = source.filter_map(|it| it.as_str()).flat_map(|path| path.split(['/', '.'])).collect();
        let catalog = surroundings.lookup(&|name| mentions.include(name) || parts.contains(&name));
        Ok(Request::ground(mentions, catalog, &self.vocabulary, surroundings.now()))
    }
}
