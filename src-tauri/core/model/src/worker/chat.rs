//! Lays a conversation out with the model's own Jinja template.

use belay_message::message;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use minijinja::{Environment, Error, ErrorKind, context};

use crate::Prompt;
use crate::protocol::Failure;

/// Stands in for text that is not known yet. It is in a private-use area, so no template holds it.
const GAP: &str = "\u{F8F0}";
const FUEL: u64 = 5_000_000;

pub struct Template {
    source: String,
    bos: String,
    eos: String,
}

/// The text around the user's request and the model's reply.
#[derive(Debug, PartialEq)]
pub struct Layout {
    pub before_request: String,
    pub before_reply: String,
    pub after_reply: String,
}

impl Template {
    pub fn of(model: &LlamaModel) -> Result<Self, Failure> {
        let missing = || Failure::Unusable(message!("model-no-chat-template"));
        let source = model.chat_template(None).map_err(|_| missing())?.to_string().map_err(|_| missing())?;
        let vocabulary = model.vocab();
        let spell = |token: LlamaToken| match token.0 {
            ..0 => String::new(),
            _ => String::from_utf8_lossy(&vocabulary.token_to_piece(token, true, None)).into_owned(),
        };
        Ok(Self { source, bos: spell(vocabulary.bos()), eos: spell(vocabulary.eos()) })
    }

    pub fn lay_out(&self, prompt: &Prompt) -> Result<Layout, Error> {
        let examples = prompt.examples.iter().flat_map(|(asked, said)| [("user", &**asked), ("assistant", &**said)]);
        let turns: Vec<_> = examples.chain([("user", GAP)]).collect();
        let opened_with = |opening: &[(&str, &str)]| self.render(&[opening, &turns].concat(), true);
        // Some templates have no system role.
        let asking = opened_with(&[("system", &prompt.instruction)])
            .or_else(|_| opened_with(&[("user", &prompt.instruction), ("assistant", "Ready.")]))?;
        let answered = self.render(&[("user", "?"), ("assistant", GAP)], false)?;
        match (asking.split_once(GAP), answered.split_once(GAP)) {
            (Some((before_request, before_reply)), Some((_, after_reply))) => Ok(Layout {
                before_request: before_request.to_owned(),
                before_reply: without_thinking(before_reply),
                after_reply: after_reply.to_owned(),
            }),
            _ => Err(Error::new(ErrorKind::InvalidOperation, "it leaves the messages out")),
        }
    }

    fn render(&self, turns: &[(&str, &str)], add_generation_prompt: bool) -> Result<String, Error> {
        let mut environment = Environment::new();
        environment.set_fuel(Some(FUEL));
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("raise_exception", |message: String| {
            Err::<(), _>(Error::new(ErrorKind::InvalidOperation, message))
        });
        // Today's date in the prompt would outdate its cache every night.
        environment.add_function("strftime_now", |_format: String| "");
        let messages: Vec<_> = turns.iter().map(|(role, content)| context! { role, content }).collect();
        let bos_token = &self.bos;
        let eos_token = &self.eos;
        let enable_thinking = false;
        // These tags only tell a trainer which words are the model's. A block that always runs keeps their spacing.
        let tag = |name| regex::Regex::new(&format!(r"(\{{%[-+]?\s*){name}\b")).map_err(broken);
        let source = tag("generation")?.replace_all(&self.source, "${1}if true");
        let source = tag("endgeneration")?.replace_all(&source, "${1}endif");
        environment
            .render_str(&source, context! { messages, add_generation_prompt, bos_token, eos_token, enable_thinking })
    }
}

/// Some templates always start the reply with thinking.
fn without_thinking(before_reply: &str) -> String {
    let closing = if before_reply.trim_end().ends_with("<think>") { "\n</think>\n\n" } else { "" };
    format!("{before_reply}{closing}")
}

fn broken(cause: regex::Error) -> Error {
    Error::new(ErrorKind::SyntaxError, cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lay_out(source: &str) -> Result<Layout, Error> {
        let prompt = Prompt { instruction: "Plan.".into(), examples: vec![("q".into(), "a".into())] };
        Template { source: source.into(), bos: "<s>".into(), eos: "</s>".into() }.lay_out(&prompt)
    }

    #[test]
    fn a_template_without_a_system_role_gets_the_instruction_as_a_turn() {
        let layout = lay_out(
            "{{ bos_token }}{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}\
             [{{ m.role }}]{{ m.content.strip() }}{{ eos_token }}{% endfor %}\
             {% if add_generation_prompt %}[assistant]{% endif %}",
        );
        let expected = Layout {
            before_request: "<s>[user]Plan.</s>[assistant]Ready.</s>[user]q</s>[assistant]a</s>[user]".into(),
            before_reply: "</s>[assistant]".into(),
            after_reply: "</s>".into(),
        };
        assert_eq!(layout.unwrap(), expected);
    }

    #[test]
    fn generation_tags_are_passed_over_and_thinking_that_always_starts_is_ended() {
        let layout = lay_out(
            "{% for m in messages %}{% generation %}[{{ m.content }}]{% endgeneration %}{% endfor %}\
             {% if add_generation_prompt %}<think>{% endif %}",
        );
        assert_eq!(layout.unwrap().before_reply, "]<think>\n</think>\n\n");
    }

    #[test]
    fn a_template_that_drops_messages_or_never_ends_is_refused() {
        assert!(lay_out("hello").is_err());
        assert!(lay_out("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}").is_err());
    }
}
