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

pub struct ReadingSkills(Package);

impl ReadingSkills {
    pub fn new() -> Result<Self> {
        let words = [include_str!("../words/en.toml"), include_str!("../words/zh.toml")];
        let package = Package::parse(include_str!("../manifest.toml"), &words);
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
        match step.skill.as_str() {
            "reading.summarise" => Ok(prose::summarise(binding)),
            "reading.answer" => prose::answer(step.arguments()?, binding),
            "reading.classify" => fields::classify(step.arguments()?, binding),
            "reading.extract" => fields::extract(step.arguments()?, binding),
            other => Err(Cause::NoSuchSkill.because(format!("There is no skill {other}.")).into()),
        }
    }
}
