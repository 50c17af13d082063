//! A subject and a body with `{{ column }}` placeholders. What fills one is never read as a template again.

use belay_executor::{Previewing, Result, World, Writing};
use belay_message::message;
use belay_plan::{Cause, Refusal, Row, Schema, filled, one_line, placeholders};

const WORDS_IN_A_SUBJECT: usize = 8;
const LONGEST_SUBJECT: usize = 70;

#[derive(Clone, Default)]
pub struct Template {
    subject: String,
    body: String,
    /// Words that a person has dictated hold no placeholders.
    has_placeholders: bool,
}

impl Template {
    pub fn new(name: Option<&str>, subject: Option<&str>, body: Option<&str>, world: &World) -> Result<Self> {
        if subject.is_some_and(|subject| subject.contains(char::is_control)) {
            return Err(Cause::Malformed.because(message!("mail-subject-line-break")).into());
        }
        let Some(name) = name else {
            return Ok(Self {
                subject: subject.unwrap_or_default().into(),
                body: body.unwrap_or_default().into(),
                has_placeholders: false,
            });
        };
        let text = world.template(name, "txt")?.replace("\r\n", "\n");
        let (first, rest) = text.trim_start().split_once('\n').unwrap_or((text.trim_start(), ""));
        let own = first
            .split_once(':')
            .filter(|(key, _)| key.trim().eq_ignore_ascii_case("subject"))
            .map(|(_, subject)| subject.trim());
        let own = own.ok_or_else(|| Cause::Malformed.because(message!("mail-template-needs-subject", name)))?;
        if body.is_some() {
            return Err(Cause::Malformed.because(message!("mail-template-and-text")).into());
        }
        Ok(Self {
            subject: subject.unwrap_or(own).into(),
            body: rest.trim_start_matches('\n').into(),
            has_placeholders: true,
        })
    }

    /// With the dictated words made into a short mail by the model. The subject stays the person's own.
    pub fn worded(self, previewing: &mut Previewing) -> Result<Self> {
        let (subject, gist) = self.fill(&Schema::default(), &Row::default(), "");
        let body = previewing.world.reader.write(Writing::Mail, &gist, previewing.watch)?;
        previewing.need_a_person(message!("mail-worded-by-model"));
        Ok(Self {
            subject,
            body: body.trim().replace(|letter: char| letter.is_control() && letter != '\n', ""),
            ..self
        })
    }

    pub fn is_empty(&self) -> bool {
        self.subject.is_empty() && self.body.is_empty()
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let texts = [&self.subject, &self.body].into_iter().filter(|_| self.has_placeholders);
        texts.flat_map(|text| placeholders(text)).map(|(_, column)| column)
    }

    pub fn check(&self, schema: &Schema) -> Result<(), Refusal> {
        let lacking =
            |refusal: Refusal| Refusal { message: message!("mail-template-unfilled").then(refusal.message), ..refusal };
        self.columns().try_for_each(|column| schema.index_of(column).map(drop).map_err(lacking))
    }

    /// The subject and the body. Without a subject, the first words of the body or of `otherwise` are one.
    pub fn fill(&self, schema: &Schema, row: &Row, otherwise: &str) -> (String, String) {
        let cell = |column: &str| schema.index_of(column).map(|field| row.cell(field).to_string()).unwrap_or_default();
        let filled = |text: &str| if self.has_placeholders { filled(text, cell) } else { text.to_owned() };
        let subject = one_line(&filled(&self.subject));
        let body = filled(&self.body);
        let opening = || {
            let source = if otherwise.is_empty() { &body } else { otherwise };
            let words: Vec<_> = source.split_whitespace().take(WORDS_IN_A_SUBJECT).collect();
            one_line(&words.join(" ")).chars().take(LONGEST_SUBJECT).collect()
        };
        (if subject.is_empty() { opening() } else { subject }, body)
    }
}
