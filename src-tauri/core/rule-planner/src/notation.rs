//! Plans as the model sees them: one line, in the words of the plan's own sentence.

use belay_intent::{Package, Phrase, Step};
use belay_model::Prompt;

/// The reply to a request that no plan meets.
pub const CANNOT: &str = "cannot";

const INSTRUCTION: &str = "Translate each request into a one-line plan. Keep every condition and add nothing. \
    Reply cannot if no plan does what is asked.";

const IMPOSSIBLE_REQUESTS: [&str; 2] = ["will it rain tomorrow?", "turn the volume down"];

pub fn line(steps: &[Step], package: &Package) -> String {
    let phrases: Vec<_> =
        steps.iter().map(|step| Phrase::of(step, package, &ToString::to_string).to_string()).collect();
    phrases.join(" | ")
}

pub fn prompt(package: &Package) -> Prompt {
    let examples = package.skills.iter().flat_map(|manifest| &manifest.examples);
    let mut examples: Vec<_> = examples.map(|it| (it.request.clone(), line(&it.steps, package))).collect();
    examples.extend(IMPOSSIBLE_REQUESTS.map(|request| (request.to_owned(), CANNOT.to_owned())));
    // A small model copies what it saw last, so the kinds are mixed, in an order that never changes.
    examples.sort_by_key(|(request, _)| {
        request.bytes().fold(7_u32, |mix, byte| mix.wrapping_mul(31) ^ u32::from(byte)) % 997
    });
    Prompt { instruction: INSTRUCTION.to_owned(), examples }
}
