//! Skills that have the model read documents and mail. They give rows and never an effect.

mod dates;
mod documents;
mod fields;
mod formats;
mod passages;
mod prose;

use belay_executor::{Binding, Bound, Error, Result, Skills};
use belay_intent::{Cause, Package, Step};

pub use formats::serve_if_worker;

belay_intent::calls!();

pub struct ReadingSkills(Package);

impl ReadingSkills {
    pub fn new() -> Result<Self> {
        let package = Package::parse(include_str!("../manifest.toml"));
        package.map(Self).map_err(|cause| Error::fault("load the reading skills", cause))
    }
}

impl Skills for ReadingSkills {
    fn package(&self) -> Package {
        self.0.clone()
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        if binding.input.source.is_some() || !matches!(&*binding.input.noun, "file" | "mail") {
            return Err(Cause::Impossible.because("The model reads files and mail. Name some of those.").into());
        }
        match step.call()? {
            Call::Summarise {} => Ok(prose::summarise(binding)),
            Call::Answer { question } => prose::answer(question, binding),
            Call::Classify { choices, folders_in } => fields::classify(choices, folders_in, binding),
            Call::Extract { field, is_a_date } => fields::extract(field, is_a_date == Some(true), binding),
        }
    }
}
