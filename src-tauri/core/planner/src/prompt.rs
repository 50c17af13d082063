//! The two texts that the model continues. Lessons are made of the same ones, so a change here needs a new adapter.

use belay_model::Text;
use belay_plan::{Outline, Package, ParamKind, listed, one_line, shortened};

use crate::Earlier;
use crate::action::Action;
use crate::link::Linked;

const LONGEST_EARLIER_PLAN: usize = 600;
/// For a model that has no adapter.
const COMMANDS: &str = "-- lovely, ta\nTHANKS\n-- what are you for\nHELP\n-- take that back\nUNDO\n";
const DECLINING: &str = "-- make it all nicer\nASK how\n-- book me a taxi\nCANNOT\n";
const EXAMPLES_IN_A_SELF_TEST: usize = 4;

/// It holds only what the person wrote or chose: their words, and the names of their webhooks and tools.
pub fn for_the_action(request: &str, earlier: Option<&Earlier>, outline: &Outline, examples: &Examples) -> Text {
    let mut opening =
        "Each request is followed by the kind of SQL statement or command that carries it out.\n".to_owned();
    opening += &examples.of_actions;
    let webhooks: Vec<_> = outline.names_of(ParamKind::Webhook).map(str::to_owned).collect();
    let tools: Vec<_> = outline.tools.iter().map(|tool| format!("{} {}", tool.service, tool.name)).collect();
    for (label, names) in [("webhook", webhooks), ("tools", tools)] {
        if !names.is_empty() {
            opening += &format!("{label}: {}\n", one_line(&listed(names)));
        }
    }
    let before = earlier.map(|earlier| format!("Before: {}\n", one_line(&earlier.request))).unwrap_or_default();
    Text { opening, rest: before + &asked(request) }
}

/// `left_out` is what a first plan for this request did not use.
pub fn for_the_plan(
    request: &str,
    earlier: Option<&Earlier>,
    left_out: &[String],
    linked: &Linked,
    examples: &Examples,
) -> Text {
    let mut rest = linked.for_the_request.clone();
    if let Some(earlier) = earlier {
        let plan = shortened(earlier.plan.as_deref().unwrap_or("ASK"), LONGEST_EARLIER_PLAN);
        rest += &format!("{}{}\n", asked(&earlier.request), one_line(&plan));
    }
    if !left_out.is_empty() {
        rest += &format!("Left out: {}\n", one_line(&listed(left_out)));
    }
    Text { opening: format!("{}Schema:\n{}", examples.of_plans, linked.standing), rest: rest + &asked(request) }
}

fn asked(request: &str) -> String {
    format!("-- {}\n", one_line(request))
}

/// The manifests' examples of the skills that the model has not been taught.
#[derive(Default)]
pub struct Examples {
    of_actions: String,
    of_plans: String,
    /// The plans of all skills' examples, which are not shown.
    pub samples: String,
}

impl Examples {
    pub fn of(package: &Package, is_taught: impl Fn(&str) -> bool) -> Self {
        let mut examples = Self::default();
        if !package.skills.iter().any(|manifest| is_taught(&manifest.id)) {
            (examples.of_actions, examples.of_plans) = (COMMANDS.to_owned(), DECLINING.to_owned());
        }
        examples.samples = of_skills(package, |_| true).map(|(_, plan)| format!("{plan}\n")).collect();
        for (request, plan) in of_skills(package, |skill| !is_taught(skill)) {
            examples.of_actions += &format!("{}{}\n", asked(request), Action::of(plan, false, package));
            examples.of_plans += &format!("{}{plan}\n", asked(request));
        }
        examples
    }

    /// A few with different actions, and those actions.
    pub fn few(package: &Package) -> (Self, Vec<(&str, Action)>) {
        let mut examples = Self::default();
        let mut expected = Vec::<(_, Action)>::new();
        for (request, plan) in of_skills(package, |_| true) {
            let action = Action::of(plan, false, package);
            if expected.len() < EXAMPLES_IN_A_SELF_TEST && expected.iter().all(|(_, other)| *other != action) {
                examples.of_actions += &format!("{}{action}\n", asked(request));
                expected.push((request, action));
            }
        }
        (examples, expected)
    }
}

fn of_skills(package: &Package, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = (&str, &str)> {
    let examples =
        package.skills.iter().filter(move |manifest| is_wanted(&manifest.id)).flat_map(|manifest| &manifest.examples);
    examples.map(|example| (example.request.as_str(), example.plan.as_str()))
}
