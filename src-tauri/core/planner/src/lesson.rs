//! A request and its right reply, as the texts that the model would be given and should write.

use belay_model::Text;
use belay_plan::Refusal;
use serde::Serialize;

use crate::action::{Action, ActionKind};
use crate::link::Linked;
use crate::prompt::{self, Examples};
use crate::reply::Declined;
use crate::words::Words;
use crate::{Earlier, Planner, Surroundings, check, grammar};

const REMINDED_ONE_IN: usize = 7;

#[derive(Debug, Serialize)]
pub struct Lesson {
    #[serde(flatten)]
    pub text: Text,
    pub reply: String,
    #[serde(skip)]
    pub grammar: String,
}

impl Planner {
    /// The choice of the action and the writing of the plan, where each applies.
    pub fn lessons(
        &self,
        request: &str,
        earlier: Option<(&Earlier, bool)>,
        reply: &str,
        surroundings: &dyn Surroundings,
    ) -> Result<Vec<Lesson>, Refusal> {
        let continued = earlier.filter(|(_, continues)| *continues).map(|(earlier, _)| earlier);
        let words = Words::of(request)?.with(continued.map_or("", |earlier| &earlier.request));
        let outline = surroundings.outline(&|text| words.compare(text));
        let examples = Examples::default();
        let action = Action::of(reply, continued.is_some(), &self.package);
        let mut lessons = Vec::new();
        // Whether to decline depends on the names, which are not shown for the action.
        let is_declined = Declined::read(reply).is_some();
        if !is_declined {
            let text = prompt::for_the_action(request, earlier.map(|(earlier, _)| earlier), &outline, &examples);
            let grammar = Action::grammar(true, &self.package);
            lessons.push(Lesson { text, reply: format!("{action}\n"), grammar });
        }
        if let ActionKind::Plan(verbs) = &action.kind {
            let linked = Linked::of(&outline, &words, &self.package);
            let grammar = grammar::of_replies(if is_declined { &[] } else { verbs }, &linked, &outline, &self.package);
            let left_out = if is_declined { Vec::new() } else { reminder(request, reply) };
            let text = prompt::for_the_plan(request, continued, &left_out, &linked, &examples);
            lessons.push(Lesson { text, reply: format!("{reply}\n"), grammar });
        }
        Ok(lessons)
    }
}

/// Some lessons follow a failed check. They teach both to use what was left out and to leave out what is only story.
fn reminder(request: &str, reply: &str) -> Vec<String> {
    let left_out = check::left_out(request, reply);
    match check::details(request, reply).pop() {
        _ if !left_out.is_empty() && request.len().is_multiple_of(2) => left_out,
        Some((said, true)) if request.len().is_multiple_of(REMINDED_ONE_IN) => vec![said],
        _ => Vec::new(),
    }
}
