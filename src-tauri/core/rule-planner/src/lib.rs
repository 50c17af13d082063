//! Turns a request into a plan, or into a question.
//!
//! 1. [`ground`] finds what the request mentions.
//! 2. [`grammar`] lists the plans that the manifests allow from those findings, and checks each against the request.
//! 3. [`evidence`] prefers, among plans with one action, those that find something.
//! 4. [`search`] lets the model choose among them, best first.
//! 5. [`decide`] offers the winner, or asks.
//! 6. Before it asks, [`restate`] has the model say the request plainly, and the same is tried on that.

mod decide;
mod evidence;
mod grammar;
mod ground;
mod notation;
mod restate;
mod search;

use belay_intent::{Catalog, Package, Plan, Refusal, Step};
use belay_model::{Engine, ModelError, Observer, Prompt};
use jiff::civil::DateTime;

pub use decide::Outcome;
pub use evidence::Finds;
use grammar::Candidate;
use ground::{Mentions, Request, Vocabulary};
use search::{Contest, Juror};

pub struct Planner {
    package: Package,
    vocabulary: Vocabulary,
    restating: Prompt,
}

/// What the planner may ask of the rest of Belay.
pub trait Surroundings {
    /// The names of places and things for which `is_mentioned` holds.
    fn lookup(&self, is_mentioned: &dyn Fn(&str) -> bool) -> Catalog;
    /// L1 and L2.
    fn vet(&self, plan: &Plan) -> Result<(), Refusal>;
    fn glance(&self, search: &Step) -> Finds;
    fn now(&self) -> DateTime;
}

/// The model, which is loaded only if a request needs it.
pub trait Counsel {
    fn bytes(&self) -> u64;
    fn engine(&mut self) -> Result<(&mut Engine, &dyn Observer), ModelError>;
}

/// What came of one wording of a request.
struct Attempt<'a> {
    request: Request<'a>,
    outcome: Outcome,
    best: Option<Candidate>,
    /// The winner's rivals.
    others: Vec<Plan>,
}

/// The request that is followed up, and its plan.
type Earlier<'a> = Option<(&'a str, &'a Plan)>;

impl Planner {
    pub fn new(package: Package) -> Result<Self, toml::de::Error> {
        Ok(Self { vocabulary: Vocabulary::new(&package)?, restating: restate::prompt()?, package })
    }

    /// The same for every person and every request.
    pub fn prompt(&self) -> Prompt {
        notation::prompt(&self.package)
    }

    /// With no `counsel`, the check alone decides.
    pub fn plan(
        &self,
        request: &str,
        earlier: Earlier,
        surroundings: &dyn Surroundings,
        mut counsel: Option<&mut (dyn Counsel + '_)>,
    ) -> Result<Outcome, ModelError> {
        let grounded = match self.ground(request, earlier.map(|(_, plan)| plan), surroundings) {
            Ok(grounded) if grounded.asks_for_help() => return Ok(Outcome::Help),
            Ok(grounded) => grounded,
            Err(refusal) => return Ok(Outcome::Refused(refusal)),
        };
        let first = self.attempt(grounded, earlier, surroundings, counsel.as_deref_mut())?;
        match counsel {
            Some(counsel) if earlier.is_none() && first.is_doubtful(&self.package) => {
                self.restated(first, surroundings, counsel)
            }
            _ => Ok(first.outcome),
        }
    }

    /// Every plan that the model would be allowed to choose, best supported first. It needs no model.
    pub fn admitted(&self, request: &str, surroundings: &dyn Surroundings) -> Result<Vec<Plan>, Refusal> {
        let candidates = self.candidates(&self.ground(request, None, surroundings)?, None, surroundings);
        Ok(candidates.into_iter().map(|candidate| candidate.plan).collect())
    }

    fn attempt<'a>(
        &self,
        request: Request<'a>,
        earlier: Earlier,
        surroundings: &dyn Surroundings,
        counsel: Option<&mut (dyn Counsel + '_)>,
    ) -> Result<Attempt<'a>, ModelError> {
        let (before, plan) = earlier.unzip();
        let candidates = self.candidates(&request, plan, surroundings);
        let contest = Contest::among(&candidates, counsel.as_ref().map_or(0, |it| it.bytes()), surroundings);
        let whole = before.map_or_else(|| request.text.to_owned(), |before| format!("{before}; {}", request.text));
        let model = counsel.filter(|_| contest.is_open()).map(Counsel::engine).transpose()?;
        let juror =
            model.map(|(engine, observer)| Juror::hearing(whole.trim(), &candidates, &self.package, engine, observer));
        let ranking = contest.rank(&candidates, surroundings, juror.transpose()?)?;
        let outcome = decide::decide(&request, &ranking, ranking.choices(&candidates, surroundings), &self.package);
        Ok(Attempt {
            best: ranking.best.first().copied().cloned(),
            others: ranking.best.iter().skip(1).map(|it| it.plan.clone()).collect(),
            request,
            outcome,
        })
    }

    fn candidates(&self, request: &Request, earlier: Option<&Plan>, surroundings: &dyn Surroundings) -> Vec<Candidate> {
        let mut candidates = grammar::candidates(request, earlier, &self.package);
        evidence::weigh(&mut candidates, request, &self.package, surroundings);
        for Candidate { cost, plan, .. } in &candidates {
            tracing::trace!(cost, plan = notation::line(&plan.steps, &self.package), "admitted");
        }
        candidates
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
