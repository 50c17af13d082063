//! Words for the fields and values in a step. Belay's own fields are translated, and a person's columns are not.

use belay_message::Message;
use serde_json::Value as Json;

use crate::sentence::plain;
use crate::{
    Field, FieldKind, Flow, Key, Manifest, Op, Package, Param, ParamKind, Period, Plan, Select, Step, fold, loosely,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Vocabulary<'a> {
    /// The fixed fields of the rows that the step is about.
    fields: &'a [Field],
    /// The skill that finds the table which the step's query reads.
    finder: Option<&'a Manifest>,
}

impl<'a> Vocabulary<'a> {
    /// One for each step.
    pub fn of_plan(plan: &Plan, package: &'a Package) -> Vec<Self> {
        let mut flows = Vec::new();
        let mut vocabularies = Vec::new();
        for step in &plan.steps {
            vocabularies.push(Self::of_step(step, package, &flows).unwrap_or_default());
            flows.push(package.flow_of(step, &flows));
        }
        vocabularies
    }

    fn of_step(step: &Step, package: &'a Package, earlier: &[Flow]) -> Option<Self> {
        let manifest = package.manifest(&step.skill)?;
        if let Some(select) = manifest.query(step) {
            // In a join, a name may be a column of the other table.
            let [only] = &select.from[..] else { return None };
            let flow = Select::all_of(only.table.clone()).flow(package, earlier);
            return Some(Self { fields: package.fields_of(&flow), finder: package.finder_of(&only.table) });
        }
        let flow = if manifest.takes == Flow::Nothing { &manifest.gives } else { step.flow_taken(earlier)? };
        Some(Self { fields: package.fields_of(flow), finder: None })
    }

    /// Whether the step's query reads a table such as `files`.
    pub fn has_a_finder(self) -> bool {
        self.finder.is_some()
    }

    pub fn table(self, name: &str) -> Message {
        match self.finder {
            Some(finder) => Message::with_fallback(message_id(&["skill", &finder.id]), name),
            None => Message::verbatim(name),
        }
    }

    /// `key` is a field, or a part of one such as `year(modified)`.
    pub fn field(self, key: &str) -> Message {
        let (name, part) = Key::split(key);
        match (self.fixed_field(name), part) {
            (None, _) => Message::verbatim(key),
            (Some(field), None) => Message::with_fallback(message_id(&["field", &field.name]), key),
            (Some(_), Some(part)) => {
                Message::with_fallback(message_id(&["field", part.name(), "of"]), key).with("field", &self.field(name))
            }
        }
    }

    /// What a step gives for `param`.
    pub fn argument(self, param: &Param, value: &Json) -> Message {
        match (param.kind, value) {
            (ParamKind::Fields, Json::Array(names)) => {
                Message::listed(names.iter().map(|name| self.field(&plain(name))))
            }
            (ParamKind::Field | ParamKind::NumberField | ParamKind::Key, _) => self.field(&plain(value)),
            _ => Message::verbatim(plain(value)),
        }
    }

    /// What the field `name` is tested against.
    pub fn value(self, name: &str, op: Op, value: &Json) -> Message {
        let text = plain(value);
        let field = self.fixed_field(name);
        let is_a_text_test = matches!(op, Op::Contains | Op::StartsWith | Op::EndsWith);
        let may_be_a_date = !is_a_text_test && field.is_none_or(|field| field.kind == FieldKind::Date);
        match (field, value) {
            (Some(field), Json::Array(values)) if !field.only.is_empty() && values.iter().all(Json::is_string) => {
                Message::listed(values.iter().map(|value| self.value(name, op, value)))
            }
            (Some(field), _) if field.only.contains(&fold(&text)) => {
                Message::with_fallback(message_id(&["field", &field.name, &fold(&text)]), text)
            }
            (_, Json::String(_)) if may_be_a_date => relative_period(&text).unwrap_or_else(|| Message::verbatim(text)),
            _ => Message::verbatim(text),
        }
    }

    /// "unread is true", for which another language may have one word.
    pub fn flag_test(self, name: &str, is_on: bool) -> Option<Message> {
        let field = self.fixed_field(name).filter(|field| field.kind == FieldKind::Flag)?;
        let id = message_id(&["field", &field.name, &is_on.to_string()]);
        Some(Message::with_fallback(id, format!("{name} is {is_on}")))
    }

    fn fixed_field(self, name: &str) -> Option<&'a Field> {
        let name = loosely(name);
        self.fields.iter().find(|field| field.is_called(&name))
    }
}

/// "last month", "3 days ago".
fn relative_period(text: &str) -> Option<Message> {
    Period::parse(text, Default::default())?;
    let away = |id: &'static str, count: &str, unit: &str| {
        Message::with_fallback(id, text).with("count", count).with("unit", unit.trim_end_matches('s'))
    };
    let lowercase = text.to_lowercase();
    Some(match lowercase.split_whitespace().collect::<Vec<_>>()[..] {
        [day @ ("today" | "yesterday" | "tomorrow")] => Message::with_fallback(format!("field-period-{day}"), text),
        [which @ ("this" | "last" | "next"), unit @ ("week" | "month" | "quarter" | "year")] => {
            Message::with_fallback(format!("field-period-{which}-{unit}"), text)
        }
        [count, unit, "ago"] => away("field-period-ago", count, unit),
        ["in", count, unit] => away("field-period-ahead", count, unit),
        _ => return None,
    })
}

/// `skill-files-new-folder` for "skill" and "files.new_folder".
pub(crate) fn message_id(parts: &[&str]) -> String {
    parts.join("-").replace(['.', '_'], "-")
}
