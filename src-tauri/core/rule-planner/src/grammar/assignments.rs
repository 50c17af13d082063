//! New values for columns: "the price to 5", "as paid", "up by 10%", "city Bergen".

use belay_intent::{Field, FieldKind, Marker, Op, Period, Role};
use serde_json::{Value as Json, json};

use super::operands::{Operand, Sort, number_value, operands};
use super::piece::{Piece, Support, total};
use super::{fields, tables, texts};
use crate::ground::{Finding, Meaning, Request, Span};

const MAX_ASSIGNMENTS: usize = 50;

pub type Assignment = Piece<(String, Json)>;

/// `changes_rows` is false for a new row, whose values need no "to".
pub fn assignments(request: &Request, all: &[Field], changes_rows: bool) -> Vec<Assignment> {
    let own: Vec<_> = all.iter().filter(|field| !field.hidden).cloned().collect();
    let reader = Reader { request, fields: &own, changes_rows };
    let mut pieces: Vec<_> =
        operands(request, all, changes_rows).iter().flat_map(|operand| reader.spelt_out(operand)).collect();
    pieces.extend(request.findings.iter().filter_map(|finding| reader.known(finding)));
    if changes_rows {
        pieces.extend(reader.arithmetic().into_iter().chain(reader.clearings()));
    }
    let merit = |piece: &Assignment| piece.support.cost + request.weight_left(piece.support.covered()) / 3.0;
    pieces.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
    pieces.truncate(MAX_ASSIGNMENTS);
    pieces.sort_by_key(|piece| piece.support.extent().start);
    pieces
}

struct Reader<'a> {
    request: &'a Request<'a>,
    fields: &'a [Field],
    changes_rows: bool,
}

impl Reader<'_> {
    /// What it costs to take the words at `span` for a new value.
    fn lead(&self, span: Span) -> Support {
        let (markers, words) = self.request.markers_before(span);
        let is_before = |it: &&Finding| it.span.end <= span.start;
        let equals = self.request.near(span, |it| matches!(it, Meaning::Op(Op::Is) | Meaning::Becomes)).find(is_before);
        match equals {
            _ if !self.changes_rows
                && markers.contains(&Marker::By)
                && self.request.words[span.start].key.starts_with(|it: char| it.is_ascii_digit()) =>
            {
                Support::default().costing(3.0)
            }
            _ if !self.changes_rows || tables::is_a_new_value(self.request, span) => Support::sharing(words),
            Some(equals) => Support::sharing(equals.span.words()).costing(0.4),
            None if markers.contains(&Marker::From) || markers == [Marker::In] => Support::default().costing(5.0),
            None if markers.contains(&Marker::With) && !markers.contains(&Marker::By) => {
                Support::sharing(words).costing(1.0)
            }
            None if markers.contains(&Marker::By) => Support::sharing(words).costing(3.0),
            None => Support::default().costing(if span.end == self.request.words.len() { 1.2 } else { 2.5 }),
        }
    }

    /// The columns named before `span`, the nearer the likelier.
    fn named_before(&self, span: Span, fits: &dyn Fn(&Field) -> bool) -> Vec<Piece<&Field>> {
        let cost = |cue: &Finding| match cue.span.gap(span) {
            Some(gap) if self.request.are_near(cue.span, span) && cue.span.start < span.start => {
                Some(0.1 * gap.len() as f32)
            }
            Some(gap) if gap.len() == 0 => Some(0.8),
            Some(_) if self.changes_rows => Some(if cue.span.start < span.start { 0.5 } else { 1.0 }),
            _ => None,
        };
        let numbered =
            self.request.findings.iter().filter(|it| !self.changes_rows && it.span.end == span.start).filter_map(
                |cue| {
                    Some((
                        cue,
                        self.fields.iter().find(|it| cue.meaning == Meaning::Numbered(it.name.clone()) && fits(it))?,
                    ))
                },
            );
        let named = fields::named(self.request, self.fields, fits).into_iter().chain(numbered);
        named
            .filter_map(|(cue, field)| {
                Some(
                    Support::sharing(cue.span.words())
                        .costing(
                            cue.cost
                                + cost(cue)?
                                + total([(
                                    cue.meaning == Meaning::Numbered(field.name.clone())
                                        && field.name.eq_ignore_ascii_case("id"),
                                    2.0,
                                )]),
                        )
                        .of(field),
                )
            })
            .collect()
    }

    /// What the column for this word of "Ada Byron" may be called.
    fn part_of_a_name(&self, span: Span) -> &'static [&'static str] {
        let request = self.request;
        let is_proper =
            |index: usize| index > 0 && index < request.words.len() && request.is_capitalised(Span::word(index));
        let is_a_pair = |first: usize| {
            span.len() == 1 && is_proper(first) && is_proper(first + 1) && request.words[first].pause.is_none()
        };
        match (is_a_pair(span.start.saturating_sub(1)), is_a_pair(span.start)) {
            (false, true) => &["first", "given", "fore"],
            (true, false) => &["last", "family", "sur"],
            _ => &[],
        }
    }

    fn spelt_out(&self, operand: &Operand) -> Vec<Assignment> {
        let text = operand.value.as_str().unwrap_or_default();
        let is_a_day =
            Period::parse(text, self.request.now).is_some_and(|it| it.end.duration_since(it.start).as_hours() <= 24);
        let fits = |field: &Field| match operand.sort {
            Sort::Number => field.kind == FieldKind::Number,
            Sort::Period | Sort::Age => field.kind == FieldKind::Date && is_a_day,
            Sort::Text => field.kind == FieldKind::Text,
            Sort::Size => false,
        };
        let mut columns = self.named_before(operand.at, &fits);
        let unsaid = self.fields.iter().filter(|field| fits(field)).filter_map(|field| {
            // A new row's quantity needs no naming.
            let cost = self.cost_unnamed(field, operand).or((field.is_a_quantity && !self.changes_rows).then_some(0.5));
            Some(Support::default().costing(cost?).of(field))
        });
        columns.extend(unsaid);
        let Some(support) = operand.support.and(&self.lead(operand.at)) else { return Vec::new() };
        let assignment = |column: Piece<&Field>| {
            let is_misplaced = text.contains('@') != is_called(column.value, "mail") && operand.sort == Sort::Text;
            let has_part =
                text.contains(' ') && text.split(' ').any(|word| word.contains('@') || texts::is_file_name(word));
            let is_taken = |it: &Finding| {
                matches!(&it.meaning, Meaning::Value { field, is_whole: true, .. } if *field == column.value.name)
                    && it.span == operand.at
            };
            let is_a_twin = !self.changes_rows && column.value.usual && self.request.findings.iter().any(is_taken);
            let has_a_date = operand.sort == Sort::Text
                && operand.at.len() > 1
                && text.split(' ').any(|word| word.len() == 10 && Period::parse(word, self.request.now).is_some());
            let holds_another = operand.at.len() > 1
                && self.request.findings.iter().any(|it| {
                    let is_its_own = it.meaning.column() == Some(&column.value.name);
                    let is_known = matches!(it.meaning, Meaning::Value { is_whole: true, .. }) && !is_its_own
                        || matches!(it.meaning, Meaning::Table(_)) && it.span.start == operand.at.start;
                    is_known && it.span != operand.at && operand.at.holds(it.span)
                });
            // "Fix it, would you" gives no value.
            let is_no_value = operand.sort == Sort::Text
                && self.request.is_filler(operand.at)
                && !text.starts_with(char::is_uppercase)
                || operand.sort == Sort::Text
                    && self.changes_rows
                    && column.support.covers == 0
                    && self.request.follows_an_article(operand.at);
            let support = Support { is_guess: support.is_guess || is_no_value, ..support.clone() }
                .and(&column.support)?
                .costing(total([
                    (holds_another || is_no_value, 2.0),
                    (is_a_twin || has_a_date, 2.0),
                    (is_misplaced, 2.5),
                    (has_part, 3.0),
                ]));
            Some(support.of((column.value.name.clone(), operand.value.clone())))
        };
        columns.into_iter().filter_map(assignment).collect()
    }

    /// What it costs to put the value in a column that the request does not name, if that is thinkable.
    fn cost_unnamed(&self, field: &Field, operand: &Operand) -> Option<f32> {
        let text = operand.value.as_str().unwrap_or_default();
        let is_a_phone = text.bytes().filter(u8::is_ascii_digit).count() >= 7 && !text.contains(char::is_alphabetic);
        match operand.sort {
            Sort::Text if text.contains('@') => is_called(field, "mail").then_some(0.1),
            Sort::Text if is_a_phone => is_called(field, "phone").then_some(0.5),
            Sort::Text
                if !self.changes_rows
                    && is_called(field, "name")
                    && self.part_of_a_name(operand.at).iter().any(|it| is_called(field, it)) =>
            {
                Some(0.3)
            }
            // "Ada Byron of London", "has moved to London".
            Sort::Text
                if text.starts_with(char::is_uppercase)
                    && ["city", "town", "village", "country"].iter().any(|it| is_called(field, it))
                    && self.request.markers_before(operand.at).0.iter().any(|it| {
                        matches!(it, Marker::From | Marker::In) && !self.changes_rows
                            || *it == Marker::To && self.changes_rows
                    }) =>
            {
                Some(if self.changes_rows { 1.6 } else { 0.5 })
            }
            Sort::Text if self.changes_rows => (field.role == Role::State && operand.at.len() <= 2).then_some(1.5),
            _ => (field.usual && (!self.changes_rows || operand.sort == Sort::Number))
                .then_some(if self.changes_rows { 1.5 } else { 0.6 }),
        }
    }

    /// A value that the column already has in other rows, or a switch.
    fn known(&self, finding: &Finding) -> Option<Assignment> {
        let field = self.fields.iter().find(|field| finding.meaning.column() == Some(&field.name))?;
        let (value, said) = match (&finding.meaning, &field.role) {
            (Meaning::Value { value, is_whole: true, is_denied: false, .. }, _) if field.values.contains(value) => {
                (value, None)
            }
            (Meaning::Idiom { is_denied, .. }, Role::Switch { off, on }) => {
                let not = self
                    .request
                    .near(finding.span, |it| *it == Meaning::Not)
                    .find(|it| it.span.end == finding.span.start);
                let said = tables::switch_said(self.request, finding.span).or(not.map(|not| (false, not.span.words())));
                (if *is_denied != said.is_none_or(|(is_on, _)| is_on) { on } else { off }, said.map(|(_, words)| words))
            }
            _ => return None,
        };
        let is_it = |other: &Field| other.name == field.name;
        let cues = self.named_before(finding.span, &is_it).iter().fold(0, |words, cue| words | cue.support.covers);
        let is_the_verb =
            self.changes_rows && self.request.verb() == Some(finding.span.start) && field.role != Role::Plain;
        let lead =
            if is_the_verb || said.is_some() { Support::sharing(said.unwrap_or(0)) } else { self.lead(finding.span) };
        let is_unlikely = field.role == Role::Plain && field.usual && cues == 0
            || !self.changes_rows && (field.usual || matches!(field.role, Role::Key(_)));
        let support = Support::from(finding).and(&lead)?.covering(cues).costing(if is_unlikely { 1.5 } else { -0.3 });
        Some(support.of((field.name.clone(), field.typed(value))))
    }

    fn arithmetic(&self) -> Vec<Assignment> {
        let request = self.request;
        let direction =
            |finding: &'_ Finding| if let Meaning::Change(step) = &finding.meaning { Some(step.clone()) } else { None };
        let directions: Vec<_> = request.findings.iter().filter_map(|it| Some((it, direction(it)?))).collect();
        // "Mark down" outweighs "mark", and "take off" "add".
        let Some((_, sign)) = directions.iter().max_by_key(|(it, sign)| (it.span.len(), sign != "+")) else {
            return Vec::new();
        };
        let words = directions.iter().fold(0, |words, (it, _)| words | it.span.words());
        let step = |finding: &Finding| {
            let (markers, marker_words) = request.markers_before(finding.span);
            let (step, cost) = match &finding.meaning {
                Meaning::Percent(amount) => (json!(format!("{sign}{amount}%")), 0.0),
                Meaning::Number(amount)
                    if request.weight(finding.span.start) > 0.0 && !tables::is_a_new_value(request, finding.span) =>
                {
                    let is_led = markers.contains(&Marker::By) || markers.contains(&Marker::Verb);
                    (number_value(format!("{sign}{amount}").trim_start_matches('+')), if is_led { 0.0 } else { 1.5 })
                }
                _ => return None,
            };
            Some(Support::from(finding).covering(marker_words).costing(cost).of(step))
        };
        let steps: Vec<_> = match sign.len() {
            1 => request.findings.iter().filter_map(step).collect(),
            _ => vec![Support::default().of(json!(sign))],
        };
        let is_an_amount = |field: &Field| {
            field.kind == FieldKind::Number && !matches!(field.role, Role::Key(_) | Role::Switch { .. })
        };
        let columns = fields::any(request, self.fields, &is_an_amount);
        let pairs = steps.iter().flat_map(|step| columns.iter().map(move |column| (step, column)));
        let assignment = |(step, column): (&Piece, &Piece<&Field>)| {
            Some(
                step.support
                    .and(&column.support)?
                    .covering(words)
                    .of((column.value.name.clone(), json!({"by": step.value}))),
            )
        };
        pairs.filter_map(assignment).collect()
    }

    /// "Clear the phone", "the note to empty".
    fn clearings(&self) -> Vec<Assignment> {
        let request = self.request;
        let mut pieces = Vec::new();
        for (cue, field) in fields::named(request, self.fields, &|field| !matches!(field.role, Role::Key(_))) {
            let verbs = request.having(|it| *it == Meaning::Clear).filter(|verb| verb.span.end <= cue.span.start);
            let verbs = verbs.map(|verb| {
                Support::sharing(verb.span.words()).costing(if request.are_near(verb.span, cue.span) {
                    0.3
                } else {
                    1.0
                })
            });
            let nothings =
                request.having(|it| *it == Meaning::Missing).filter(|it| tables::is_a_new_value(request, it.span));
            let both = verbs.chain(nothings.map(Support::from)).filter_map(|support| support.and(&Support::from(cue)));
            // To remove what names a row is to remove the row.
            let doubt = total([(field.usual && field.kind == FieldKind::Text, 2.5)]);
            pieces.extend(both.map(|support| support.costing(doubt).of((field.name.clone(), Json::Null))));
        }
        pieces
    }
}

fn is_called(field: &Field, word: &str) -> bool {
    field.name.to_lowercase().contains(word)
}
