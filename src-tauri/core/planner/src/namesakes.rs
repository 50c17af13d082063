//! A change for one name that several stored ones share, as two people called Ada do, is a question.

use std::collections::BTreeSet;

use belay_plan::{Match, Outline, Plan, fold, spelling};

use crate::reading::Reading;
use crate::reply::Reply;
use crate::trial::Trials;
use crate::words::words_in;

const MOST_WORDS_IN_A_NAME: usize = 3;
/// With more, the only choice is all of them.
const MOST_OFFERED: usize = 3;

/// The plan for each of them and for all, with the number of rows. `None` if the change reaches no namesakes.
pub fn choices(
    reading: &Reading,
    request: &str,
    outline: &Outline,
    trials: Trials,
) -> Option<Vec<(Plan, Option<usize>)>> {
    let for_all = reading.plan().filter(|plan| plan.acts(trials.package))?;
    let is_in_a_table = |found: &&Match| outline.tables.iter().any(|table| table.path() == found.table);
    let names = outline.matches.iter().filter(is_in_a_table).filter(|found| is_a_name(&found.value));
    let texts: BTreeSet<_> = names.filter_map(|name| narrowed_to(name, &reading.written.text, request)).collect();
    if texts.len() < 2 {
        return None;
    }
    let choice = |text: &String| {
        let Ok(Reply::Plan { plan, .. }) = Reply::read(text, trials.package) else { return None };
        let count = trials.of(&plan).count().filter(|count| *count > 0)?;
        Some((plan, Some(count)))
    };
    let mut each: Vec<_> = texts.iter().filter_map(choice).take(MOST_OFFERED + 1).collect();
    match each.len() {
        0 | 1 => return None,
        2..=MOST_OFFERED => {}
        _ => each.clear(),
    }
    each.push((for_all.clone(), trials.of(for_all).count()));
    Some(each)
}

fn is_a_name(value: &str) -> bool {
    let words: Vec<_> = value.split(' ').collect();
    words.len() <= MOST_WORDS_IN_A_NAME && words.iter().all(|word| word.starts_with(char::is_uppercase))
}

/// `reply` with the whole name in the place of a pattern for one of its words. The request must have that very word,
/// since another form of it, such as a plural, may well mean them all.
fn narrowed_to(name: &Match, reply: &str, request: &str) -> Option<String> {
    let column = spelling::name(&name.column);
    let is_said = |word: &&str| words_in(request).any(|said| fold(said) == fold(word));
    let in_lower_case = reply.to_ascii_lowercase();
    let patterns = name.value.split(' ').filter(is_said).flat_map(|word| [format!("%{word}%"), format!("{word}%")]);
    patterns.map(|pattern| format!("{column} LIKE {}", spelling::text(&pattern))).find_map(|test| {
        let start = in_lower_case.find(&test.to_ascii_lowercase())?;
        Some(reply.replace(&reply[start..start + test.len()], &format!("{column} = {}", spelling::text(&name.value))))
    })
}

#[cfg(test)]
mod tests {
    use belay_plan::Overlap;

    use super::*;

    #[test]
    fn a_pattern_gives_way_to_the_whole_name_unless_the_request_has_another_form_of_the_word() {
        let name = Match::new("club.crew", "nm", "Ada O'Neill", Overlap { words: 1, strength: 1 });
        let narrowed = |test: &str, request| narrowed_to(&name, &format!("DELETE FROM crew WHERE {test}"), request);
        assert_eq!(narrowed("nm LIKE '%ada%'", "drop Ada").unwrap(), "DELETE FROM crew WHERE nm = 'Ada O''Neill'");
        assert_eq!(narrowed("nm LIKE '%Ada%'", "drop the Adas"), None);
        assert_eq!(narrowed("nm NOT LIKE '%Ada%'", "keep only Ada"), None);
    }
}
