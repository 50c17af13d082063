//! Sorting and taking the first few, which requests say together: "the three largest".

use belay_intent::{Field, FieldKind, Marker, Role, Step, singular};

use super::fields;
use super::piece::{Piece, Support, total};
use crate::ground::{Finding, Meaning, Request, Span, Word};

pub const SORT: &str = "rows.sort";
pub const LIMIT: &str = "rows.limit";
pub const COUNT: &str = "rows.count";
pub const SUM: &str = "rows.sum";
pub const IMPLIED_MEASURES: [(&str, f32); 2] = [(COUNT, 1.0), (SUM, 1.2)];
/// How many "the largest files" are.
const A_FEW: u64 = 10;

pub fn rankings(request: &Request, fields: &[Field]) -> Vec<Piece<Vec<Step>>> {
    // "Order" may be what a row is called.
    let sort_words = request.words_of(|meaning| *meaning == Meaning::Skill(SORT.into()))
        & !request.words_of(|it| matches!(it, Meaning::Table(_)));
    let limit_words = request.words_of(|meaning| *meaning == Meaning::Skill(LIMIT.into()));
    let mut pieces = Vec::new();
    for extreme in &request.findings {
        let Meaning::Extreme { is_time, descending } = extreme.meaning else { continue };
        let fits = |field: &Field| {
            !field.search_only
                && if is_time {
                    field.kind == FieldKind::Date
                } else {
                    field.kind.is_numeric() && !matches!(field.role, Role::Key(_))
                }
        };
        // "最多 100" is a limit.
        if !request.quote(extreme.span).is_ascii()
            && limit_words & extreme.span.words() != 0
            && numbers_near(request, extreme.span).iter().any(|it| it.support.extent().start == extreme.span.end)
        {
            continue;
        }
        // "The last 3 days" is a time.
        if request
            .having(|it| matches!(it, Meaning::Age(_)))
            .any(|it| (extreme.span.start..=extreme.span.end).contains(&it.span.start))
        {
            continue;
        }
        let agreeing = request.words_of(|meaning| *meaning == extreme.meaning);
        for field in fields::any(request, fields, &fits) {
            let support = field.support.covering(agreeing | sort_words | limit_words).costing(extreme.cost - 0.3);
            for count in counts(request, extreme, sort_words != 0 || limit_words & !extreme.span.words() != 0) {
                let steps =
                    std::iter::once(sort(&field.value.name, descending != (field.value.role == Role::Spending)))
                        .chain(count.value.map(limit))
                        .collect();
                pieces.extend(support.and(&count.support).map(|support| support.of(steps)));
            }
        }
    }
    for (cue, field) in fields::named(request, fields, &|field| !field.search_only) {
        let introduced = request.markers_before(cue.span).0.contains(&Marker::By);
        let cost = total([(sort_words == 0, 0.8), (!introduced, 2.0)]);
        let said = request.findings.iter().find_map(|it| match &it.meaning {
            Meaning::Option { param, value } if param == "descending" => Some((value == "true", it.span.words())),
            _ => None,
        });
        let (descending, words) = said.unwrap_or((field.kind != FieldKind::Text, 0));
        pieces.push(
            Support::from(cue)
                .covering(sort_words | words | fields::way_to(request, field))
                .costing(cost)
                .of(vec![sort(&field.name, descending)]),
        );
    }
    for cue in request.having(|meaning| *meaning == Meaning::Skill(LIMIT.into())) {
        // "At most 5" is a comparison where a field is there to be compared.
        let compares = request.having(|it| matches!(it, Meaning::Op(_))).any(|it| it.span == cue.span);
        let counts = numbers_near(request, cue.span)
            .into_iter()
            .map(|it| it.support.costing(total([(compares, 0.4)])).of(it.value));
        pieces.extend(
            counts.map(|count| count.support.covering(cue.span.words()).costing(0.5).of(vec![limit(count.value)])),
        );
    }
    pieces
}

/// `None` keeps every row.
fn counts(request: &Request, extreme: &Finding, may_keep_all: bool) -> Vec<Piece<Option<u64>>> {
    let mut counts: Vec<_> =
        numbers_near(request, extreme.span).into_iter().map(|count| count.support.of(Some(count.value))).collect();
    let mut described = request.words[extreme.span.end..].iter().take(2);
    let asks_for_one =
        request.words[..extreme.span.start].iter().any(|word| matches!(&*word.key, "is" | "has" | "who" | "what's"));
    let is_plural = |word: &Word| singular(&word.key) != word.key;
    let holder = request.words[..extreme.span.start].windows(2).find(|pair| pair[1].key == "with");
    let is_plural = match request.subject() {
        None if holder.is_some() => holder.is_some_and(|pair| is_plural(&pair[0])),
        Some(subject) => is_plural(&request.words[subject.end - 1]),
        None => described.any(is_plural) && !asks_for_one && !(request.is_a_question() && extreme.span.start > 3),
    };
    if may_keep_all {
        counts.push(Support::default().of(None));
    } else if is_plural {
        counts.push(Support::guess(0.5).assuming(format!("The first {A_FEW}")).of(Some(A_FEW)));
    } else {
        counts.push(Support::default().of(Some(1)));
    }
    counts
}

fn numbers_near(request: &Request, span: Span) -> Vec<Piece<u64>> {
    let count = |finding: &Finding| {
        let Meaning::Number(number) = &finding.meaning else { return None };
        let distance = finding.span.gap(span)?.len();
        let is_a_count = distance <= 5 && request.weight(finding.span.start) > 0.0;
        Some(Support::from(finding).costing(0.25 * distance as f32).of(number.parse().ok().filter(|_| is_a_count)?))
    };
    request.findings.iter().filter_map(count).collect()
}

fn sort(field: &str, descending: bool) -> Step {
    Step::new(SORT).with("field", field).with("descending", descending)
}

fn limit(count: u64) -> Step {
    Step::new(LIMIT).with("count", count)
}
