//! Skills that have the model read documents and mail. They give rows and never an effect.

mod amounts;
mod classify;
mod dates;
mod documents;
mod extract;
mod passages;
mod prose;
mod ranking;
mod search;

use belay_executor::{Binding, Bound, Error, Result, Skills};
use belay_message::message;
use belay_plan::{Cause, Package, Step};

belay_plan::calls!();

pub struct ReadingSkills(Package);

impl ReadingSkills {
    pub fn new() -> Result<Self> {
        let package = Package::parse(include_str!("../manifest.toml"));
        package.map(Self).map_err(|cause| Error::fault(message!("reading-load-skills"), cause))
    }
}

impl Skills for ReadingSkills {
    fn package(&self) -> Package {
        self.0.clone()
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        if binding.input.source.is_some() || !matches!(&*binding.input.noun, "file" | "mail") {
            return Err(Cause::Impossible.because(message!("reading-needs-files-or-mail")).into());
        }
        match step.call()? {
            Call::Summarise {} => Ok(prose::summarise(binding)),
            Call::Answer { question } => prose::answer(question, binding),
            Call::Classify { choices, folders_in, decided } => classify::bind(choices, folders_in, decided, binding),
            Call::Extract { fields, field: None, .. } => extract::several(&fields, binding),
            Call::Extract { field: Some(field), is_a_date, .. } => {
                extract::one(field, is_a_date == Some(true), binding)
            }
            Call::Search { about } => search::rank(about, binding),
            Call::LookUp { question } => search::look_up(question, binding),
        }
    }
}
